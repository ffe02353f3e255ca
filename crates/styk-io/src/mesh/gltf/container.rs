//! The JSON of a glTF or GLB file, checked for what cannot be read.

use super::schema::{Asset, Document, Versioned};
use crate::error::Fault;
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
pub(super) fn open(file: &[u8]) -> Result<(Document, Option<&[u8]>), Fault> {
    let (json, binary) = if file.starts_with(b"glTF") { split_chunks(file)? } else { (file, None) };
    let json = text::decode(json, encoding_rs::UTF_8)?;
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

fn split_chunks(file: &[u8]) -> Result<(&[u8], Option<&[u8]>), Cause> {
    let version = word_at(file, 4)?;
    if version != 2 {
        return Err(other_version(&version.to_string()));
    }
    let length = word_at(file, 8)?;
    let mut rest =
        file.get(HEADER_BYTES..length).ok_or(Cause::Truncated("the length that its header claims"))?;
    let (mut json, mut binary) = (None, None);
    while !text::is_padding(rest) {
        let length = word_at(rest, 0)?.saturating_add(8);
        let chunk = rest.split_off(..length).ok_or(Cause::Truncated("the end of a chunk"))?;
        match chunk[4..].split_at(4) {
            (b"JSON", content) => json = json.or(Some(content)),
            (b"BIN\0", content) => binary = binary.or(Some(content)),
            _ => {}
        }
    }
    Ok((json.ok_or(Cause::Truncated("its JSON chunk"))?, binary))
}

fn word_at(bytes: &[u8], offset: usize) -> Result<usize, Cause> {
    let word =
        bytes.get(offset..).and_then(<[u8]>::first_chunk).ok_or(Cause::Truncated("the end of a header"))?;
    Ok(u32::from_le_bytes(*word) as usize)
}
