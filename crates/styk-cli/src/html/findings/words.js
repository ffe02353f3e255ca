// What the page says about the check and about each finding.

const KINDS = {
  contained: { title: "Contained", many: "contained", meaning: "The first part lies wholly in the material of the second." },
  clash: { title: "Clash", many: "clashes", meaning: "The surfaces cross on the red curve. No move shorter than the depth parts them." },
  near: { title: "Near", one: "too near", many: "too near", meaning: "The parts are closer than the clearance." },
  touch: { title: "Touch", one: "unsettled touch", many: "unsettled touches", meaning: "The parts meet within the touch tolerance." },
};

const findings = data.findings.map((finding, index) => ({ ...finding, number: index + 1 }));
const openParts = new Set(data.open);

const nameOf = (part) => data.stage.parts[part].name;
const radiusOf = (part) => data.stage.models[data.stage.parts[part].model]?.radius ?? 0;
const isKnown = (finding) => finding.new === false;

function sizeText({ kind, depth, distance }) {
  if (kind === "clash") return `${lengthText(depth)} deep`;
  return kind === "near" ? `${lengthText(distance)} apart` : "";
}

function verdictText() {
  const counts = Object.entries(KINDS).flatMap(([kind, { one = kind, many }]) => {
    const count = findings.filter((finding) => finding.fails && finding.kind === kind).length;
    return count ? [counted(count, one, many)] : [];
  });
  if (data.hasBaseline) return counts.length ? `New: ${counts.join(", ")}` : "No new faults";
  return counts.join(", ") || "Clear";
}

function writeHeader() {
  const clearance = data.clearance ? `clearance ${lengthText(data.clearance)}` : "no clearance set";
  const sizes = [counted(data.stage.parts.length, "part"), counted(data.triangles, "triangle")];
  const caveat = data.unit ? [] : ["unit not stated"];
  Object.assign(byId("title"), { textContent: data.title, title: data.sources.join("\n") });
  byId("verdict").textContent = verdictText();
  byId("verdict").classList.toggle("fails", findings.some((finding) => finding.fails));
  byId("summary").textContent = [...sizes, clearance, `touch ${lengthText(data.touch)}`, ...caveat].join(" · ");
}

function writeOpenParts() {
  const [summary, names] = byId("open").children;
  byId("open").hidden = openParts.size === 0;
  summary.textContent = `${counted(openParts.size, "part is", "parts are")} not closed`;
  names.textContent = ["Their inside is a guess at what was meant:", ...data.open.map(nameOf)].join("\n");
}

function warningsOf(finding) {
  const warnings = finding.parts.flatMap((part) => {
    const model = data.stage.models[data.stage.parts[part].model];
    const notes = [openParts.has(part) && "is not closed", !model && "is not drawn", model?.simplified && "is drawn simplified"];
    return notes.filter(Boolean).map((note) => `${nameOf(part)} ${note}.`);
  });
  if (finding.unsettled) warnings.push(`The search gave up: the depth may be up to ${lengthText(finding.unsettled)}.`);
  if (finding.kind === "clash" && !finding.curve) warnings.push("This report does not hold the crossing curve.");
  return warnings;
}

function detailOf(finding, close) {
  if (!finding) return [element("p", "", "Choose a finding to see it. ↓ and ↑ (or J and K) step through them, / filters, and Esc shows all.")];
  const { title, meaning } = KINDS[finding.kind];
  const heading = [`${finding.number}. ${title}`, sizeText(finding), isKnown(finding) && "in the baseline"];
  const parts = finding.parts.map((part, side) => [side ? "and" : "Parts", swatch(PAIR_COLOURS[side]), nameOf(part)]);
  return [
    element("h2", "", heading.filter(Boolean).join(", "), button("", close, "Show all")),
    element("dl", "", ...facts([...parts, ["At", pointText(finding.location, Math.min(...finding.parts.map(radiusOf)))]])),
    element("p", "", meaning),
    ...warningsOf(finding).map((warning) => element("p", "warning", warning)),
  ];
}
