//! The JSON of a glTF or GLB file, checked for what cannot be read.

use super::schema::{Asset, Document, Versioned};
use crate::error::Fault;
use crate::mesh::span::Span;
use crate::source::Source;
use crate::text::{self, quoted};
use crate::{Cause, Place};

const HEADER_BYTES: usize = 12;

/// Words in the names of the extensions that are read, or that only bear on looks.
const HARMLESS_EXTENSIONS: &[&str] = &[
    "KHR_draco_mesh_compression",
    "meshopt_compression",
    "mesh_quantization",
    "gpu_instancing",
    "material",
    "texture",
    "light",
    "technique",
    "node_visibility",
    "animation",
];

/// The document, and the binary chunk if there is one. The content decides, whatever the extension.
pub(super) fn open(source: &Source) -> Result<(Document, Option<Span<'_>>), Fault> {
    let file = Span::of(source);
    let (json, binary) = if source.head.starts_with(b"glTF") { split_chunks(file)? } else { (file, None) };
    let json = json.load()?;
    let json = text::decode(&json, encoding_rs::UTF_8)?;
    let json = json.trim_end_matches(text::PADDING);
    let document: Document = serde_json::from_str(json).map_err(|error| {
        let version = serde_json::from_str(json).map(|Versioned { asset }| check_version(&asset));
        version.ok().and_then(Result::err).map_or_else(|| malformed(json, &error), Fault::from)
    })?;
    check_version(&document.asset)?;
    let is_harmless = |name: &&String| HARMLESS_EXTENSIONS.iter().any(|word| name.contains(word));
    match document.extensions_required.iter().find(|name| !is_harmless(name)) {
        Some(name) => Err(refuse_extension(name).into()),
        None => Ok((document, binary)),
    }
}

fn malformed(json: &str, error: &serde_json::Error) -> Fault {
    let message = error.to_string();
    let message = message.rsplit_once(" at line ").map_or(&*message, |(cause, _)| cause);
    // The parser counts only LF.
    let line_start: usize =
        json.split_inclusive('\n').take(error.line().saturating_sub(1)).map(str::len).sum();
    let line: Place = text::line_at(json.as_bytes(), line_start + error.column().saturating_sub(1));
    // Its messages repeat strings, however long.
    Cause::invalid(format_args!("this is not the JSON of glTF: {message:.160}")).at(line)
}

fn check_version(asset: &Asset) -> Result<(), Cause> {
    match (asset.version.as_deref(), asset.min_version.as_deref()) {
        (Some(version), _) if version.split('.').next() != Some("2") => Err(other_version(version)),
        (_, Some(least)) if least.parse().is_ok_and(|least: f64| least > 2.0) => Err(other_version(least)),
        _ => Ok(()),
    }
}

fn other_version(version: &str) -> Cause {
    Cause::feature(format!("glTF version {}", quoted(version.as_bytes())), "export the model as glTF 2.0")
}

fn refuse_extension(name: &str) -> Cause {
    Cause::feature(format!("the extension {}", quoted(name.as_bytes())), "export the model without it")
}

fn split_chunks(file: Span) -> Result<(Span, Option<Span>), Fault> {
    let version = word_at(file, 4)?;
    if version != 2 {
        return Err(other_version(&version.to_string()).into());
    }
    let chunks =
        word_at(file, 8)?.checked_sub(HEADER_BYTES).and_then(|length| file.get(HEADER_BYTES, length));
    let chunks = chunks.ok_or(Cause::Truncated("the length that its header claims"))?;
    let (mut json, mut binary, mut at, end) = (None, None, 0, chunks.end_of_content()?);
    while at < end {
        let content =
            chunks.get(at + 8, word_at(chunks, at)?).ok_or(Cause::Truncated("the end of a chunk"))?;
        match &(word_at(chunks, at + 4)? as u32).to_le_bytes() {
            b"JSON" => json = json.or(Some(content)),
            b"BIN\0" => binary = binary.or(Some(content)),
            _ => {}
        }
        at += 8 + content.len();
    }
    Ok((json.ok_or(Cause::Truncated("its JSON chunk"))?, binary))
}

fn word_at(bytes: Span, offset: usize) -> Result<usize, Fault> {
    let word = bytes.get(offset, 4).ok_or(Cause::Truncated("the end of a header"))?.load()?;
    Ok(word.iter().rfold(0, |value, &byte| value << 8 | usize::from(byte)))
}
