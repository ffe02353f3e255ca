//! The faults as topics of the BIM Collaboration Format 2.1.

use std::collections::HashSet;
use std::io::{Cursor, Write};
use std::time::SystemTime;

use glam::DVec3;
use uuid::Uuid;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::camera::Cameras;
use super::{Finding, Part, Report};
use crate::text::{counted, figure, printable};
use crate::{Error, Result, Unit};

const DECLARATION: &str = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n";
const VERSION: &str = r#"<Version VersionId="2.1"><DetailedVersion>2.1</DetailedVersion></Version>"#;

/// The GUIDs of topics are made from their parts, so that a later report updates those that a tool has imported.
const NAMESPACE: Uuid = Uuid::from_u128(0x6d1f_43c2_8a57_4b0e_9c3a_51e7_f2b8_04d9);

/// Red and blue, as RGB.
const COLOURS: [&str; 2] = ["E5484D", "3E63DD"];

const FIELD_OF_VIEW: u8 = 60;

const GLOBAL_ID_LENGTH: usize = 22;

struct Topic {
    /// What its GUID is made from.
    identity: String,
    title: String,
    description: String,
    labels: Vec<String>,
    /// The content of its `VisualizationInfo`.
    viewpoint: Option<String>,
}

impl Report {
    /// A BCF 2.1 archive with a topic for each fault, and for each thing that is [`unchecked`](Self::unchecked).
    /// It fails if the unit is unknown, since viewpoints are in metres.
    pub fn to_bcf(&self) -> Result<Vec<u8>> {
        let unit = self
            .unit
            .ok_or_else(|| Error::invalid("BCF is in metres, so --unit must name the files' unit"))?;
        let cameras = Cameras::new(&self.parts).map_err(Error::invalid)?;
        let faults = self.findings.iter().filter(|it| it.is_fault).map(|it| self.topic(it, &cameras, unit));
        let unchecked = self.unchecked.iter().map(|cause| Topic {
            identity: cause.clone(),
            title: "Not checked".into(),
            description: cause.clone(),
            labels: vec!["unchecked".into()],
            viewpoint: None,
        });
        archive(faults.chain(unchecked)).map_err(Error::invalid)
    }

    fn topic(&self, finding: &Finding, cameras: &Cameras, unit: Unit) -> Topic {
        let parts = finding.numbers.map(|part| &self.parts[part]);
        let mut identities = parts.map(|part| part.global_id().unwrap_or(&part.name));
        identities.sort_unstable();
        let age = finding.is_new.map(|is_new| if is_new { "new" } else { "known" });
        let labels = [Some(finding.kind.name()), age, finding.rule.as_deref()];
        Topic {
            identity: format!("{identities:?}"),
            title: format!("{}: {} and {}", finding.kind, parts[0].name, parts[1].name),
            description: description(finding, parts, unit),
            labels: labels.into_iter().flatten().map(Into::into).collect(),
            viewpoint: Some(components(parts) + &camera(cameras.of(finding), unit)),
        }
    }
}

fn archive(topics: impl Iterator<Item = Topic>) -> zip::result::ZipResult<Vec<u8>> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    let mut add = |name: String, xml: &str| -> zip::result::ZipResult<()> {
        zip.start_file(name, SimpleFileOptions::default())?;
        Ok(writeln!(zip, "{DECLARATION}{xml}")?)
    };
    add("bcf.version".into(), VERSION)?;
    let (now, mut taken) = (humantime::format_rfc3339_seconds(SystemTime::now()).to_string(), HashSet::new());
    for (index, topic) in (1..).zip(topics) {
        // Two models may use one GlobalId.
        let mut guid = Uuid::new_v5(&NAMESPACE, topic.identity.as_bytes());
        while !taken.insert(guid) {
            guid = Uuid::new_v5(&guid, &usize::to_le_bytes(index));
        }
        let view = Uuid::new_v5(&guid, b"viewpoint");
        add(format!("{guid}/markup.bcf"), &topic.markup([guid, view], index, &now))?;
        if let Some(content) = &topic.viewpoint {
            let xml = format!(r#"<VisualizationInfo Guid="{view}">{content}</VisualizationInfo>"#);
            add(format!("{guid}/viewpoint.bcfv"), &xml)?;
        }
    }
    Ok(zip.finish()?.into_inner())
}

impl Topic {
    fn markup(&self, [guid, view]: [Uuid; 2], index: usize, date: &str) -> String {
        let index = index.to_string();
        let first = [("Title", self.title.as_str()), ("Index", &index)];
        let last = [("CreationDate", date), ("CreationAuthor", "styk"), ("Description", &self.description)];
        let fields =
            first.into_iter().chain(self.labels.iter().map(|it| ("Labels", it.as_str()))).chain(last);
        let fields = String::from_iter(fields.map(|(name, text)| element(name, text)));
        let viewpoints = match self.viewpoint {
            Some(_) => {
                format!(r#"<Viewpoints Guid="{view}"><Viewpoint>viewpoint.bcfv</Viewpoint></Viewpoints>"#)
            }
            None => String::new(),
        };
        let topic = format!(r#"<Topic Guid="{guid}" TopicType="Clash" TopicStatus="Open">{fields}</Topic>"#);
        format!("<Markup>{topic}{viewpoints}</Markup>")
    }
}

fn description(finding: &Finding, parts: [&Part; 2], unit: Unit) -> String {
    let [a, b] = parts.map(|part| {
        let labels = [Some(part.name.as_str()), part.class(), part.storey()];
        Vec::from_iter(labels.into_iter().flatten()).join(", ")
    });
    let [x, y, z] = finding.location;
    let facts = [
        Some(finding.size()).filter(|size| !size.is_empty()),
        finding.volume.map(|volume| format!("volume {}", figure(volume))),
        (finding.sites.len() > 1).then(|| counted(finding.sites.len(), "site")),
        Some(format!("at ({x:.4}, {y:.4}, {z:.4})")),
    ];
    format!(
        "{a}; {b}: {}. Lengths are in {}.",
        Vec::from_iter(facts.into_iter().flatten()).join(", "),
        unit.symbol
    )
}

fn components(parts: [&Part; 2]) -> String {
    let [a, b] = parts.map(|part| {
        let is_valid = |id: &&str| {
            id.len() == GLOBAL_ID_LENGTH && id.chars().all(|c| c.is_ascii_alphanumeric() || "_$".contains(c))
        };
        let id = part.global_id().filter(is_valid).map_or(String::new(), |id| format!(r#" IfcGuid="{id}""#));
        format!("<Component{id}>{}</Component>", element("AuthoringToolId", &part.name))
    });
    let [red, blue] = COLOURS;
    format!(
        "<Components><Selection>{a}{b}</Selection><Visibility DefaultVisibility=\"true\"/>\
         <Coloring><Color Color=\"{red}\">{a}</Color><Color Color=\"{blue}\">{b}</Color></Coloring></Components>"
    )
}

fn camera((eye, direction): (DVec3, DVec3), unit: Unit) -> String {
    let (eye, up) = (eye * unit.metres, DVec3::Z.reject_from(direction).normalize());
    let vectors = [("CameraViewPoint", eye), ("CameraDirection", direction), ("CameraUpVector", up)];
    let vector =
        |(name, DVec3 { x, y, z }): (&str, DVec3)| format!("<{name}><X>{x}</X><Y>{y}</Y><Z>{z}</Z></{name}>");
    format!(
        "<PerspectiveCamera>{}<FieldOfView>{FIELD_OF_VIEW}</FieldOfView></PerspectiveCamera>",
        vectors.map(vector).concat()
    )
}

/// XML has no way to write most control characters, U+FFFE or U+FFFF.
fn element(name: &str, text: &str) -> String {
    let text = printable(text).replace(['\u{FFFE}', '\u{FFFF}'], "\u{FFFD}");
    format!("<{name}>{}</{name}>", quick_xml::escape::escape(text.as_str()))
}
