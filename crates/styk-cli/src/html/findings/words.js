// What the page says about the check and about each finding. `figures` has the numbers as the table prints them.

const MAX_LISTED_SITES = 30;
const MAX_REASONS = 1000;

const volumeText = (text) => (data.unit ? `${text} ${data.unit}³` : text);

function sizeText({ kind, fault, figures: { depth, distance, unsettled } }) {
  if (unsettled) return `${depth ?? 0} to ${withUnit(unsettled)} deep`;
  if (depth) return `${withUnit(depth)} deep`;
  return distance || (kind === "touch" && fault) ? `${withUnit(distance ?? "0")} apart` : "";
}

function kindText(finding) {
  if (finding.was) return `fixed ${finding.was}`;
  const kind = isPressFit(finding) ? "press fit" : finding.kind;
  return finding.new ? `new ${kind}` : isKnown(finding) && finding.fault ? `known ${kind}` : kind;
}

function meaningOf(finding) {
  const breaksClearance = finding.fault && !finding.unsettled && ["touch", "tessellation"].includes(finding.kind);
  const sentences = [
    finding.curve && "The facets cross on the red curve.",
    KINDS[finding.kind].meaning,
    isPressFit(finding) && "Its rule allows this as a press fit.",
    breaksClearance && "A gap of zero breaks the clearance.",
  ];
  return sentences.filter(Boolean).join(" ");
}

// Only the report says whether the check has passed.
function verdictText() {
  if (data.passed) return (data.hasBaseline ? "No new faults" : "Clear") + (data.scope.length ? " where checked" : "");
  const counts = Object.entries(KINDS).flatMap(([kind, { one = kind, many }]) => {
    const count = findings.filter((finding) => finding.fails && finding.kind === kind).length;
    return count ? [counted(count, one, many)] : [];
  });
  const faults = counts.length && (data.hasBaseline ? "New: " : "") + counts.join(", ");
  return [faults, data.reasons.length && "Incomplete"].filter(Boolean).join(" · ") || "Not clear";
}

// A wrong unit shows in the size of the whole.
function writeHeader() {
  const { clearance, extent } = data.figures;
  const sizes = [counted(data.stage.parts.length, "part"), counted(data.triangles, "triangle"), `${withUnit(extent)} across`];
  const option = clearance && `clearance ${withUnit(clearance)}${data.allowsTouch ? " or touching" : ""}`;
  Object.assign(byId("title"), { textContent: data.title, title: data.sources.join("\n") });
  Object.assign(byId("verdict"), { textContent: verdictText(), className: data.passed ? "" : "fails" });
  byId("summary").textContent = [...sizes, option, !data.unit && "unit not stated"].filter(Boolean).join(" · ");
  const left = data.reasons.length - MAX_REASONS;
  const reasons = [...data.reasons.slice(0, MAX_REASONS), ...(left > 0 ? [`and ${grouped(left)} more`] : [])];
  byId("scope").append(...reasons.map((it) => element("li", "reason", it)), ...data.scope.map((it) => element("li", "", it)));
  byId("scope").hidden = !byId("scope").firstChild;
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
  const { unsettled } = finding.figures;
  if (unsettled) warnings.push(`This is not settled: the depth may be up to ${withUnit(unsettled)}.`);
  if (finding.kind === "clash" && !finding.curve) warnings.push("The page has no crossing curve for it.");
  return warnings;
}

function partRow(finding, side, onName) {
  const name = finding.names[side];
  const part = finding.parts.find((it) => nameOf(it) === name);
  const labels = part === undefined ? ["no longer there"] : [data.classes?.[part], data.storeys?.[part], finding.ids?.[side]];
  const link = Object.assign(button("plain", () => onName(name), name), { title: "Show only the findings of this part" });
  return [side ? "and" : "Parts", swatch(PAIR_COLOURS[side]), link, element("small", "", labels.filter((it) => it && it !== name).join(" · "))];
}

function sitesRow({ sites }, onSite) {
  const buttons = sites.slice(0, MAX_LISTED_SITES).map((site, place) => button("site", () => onSite(site), `${place + 1}${site.new ? ", new" : ""}`));
  return ["Sites", ...buttons, sites.length > buttons.length ? ` and ${grouped(sites.length - buttons.length)} more` : ""];
}

function factsOf(finding, actions) {
  const { chord_error, volume, touch } = finding.figures;
  return [
    ...[0, 1].map((side) => partRow(finding, side, actions.onName)),
    ["At", pointText(finding.location, scaleOf(finding))],
    chord_error && ["Chord error", withUnit(chord_error)],
    volume && ["Volume", volumeText(volume)],
    touch && ["Touch", `up to ${withUnit(touch)}`],
    finding.rule && ["Rule", finding.rule],
    finding.sites.length > 1 && sitesRow(finding, actions.onSite),
  ].filter(Boolean);
}

function copyButton(finding) {
  const copy = async () => {
    try {
      await navigator.clipboard.writeText(location.href.split("#")[0] + linkTo(finding));
      made.textContent = "Copied";
    } catch {
      made.textContent = "Copy the address";
    }
  };
  const made = Object.assign(button("", copy, "Copy link"), { title: "It also finds this pair in a later report" });
  return made;
}

// `actions` has onClose, onName and onSite.
function detailOf(finding, actions) {
  if (!finding) return [element("p", "", "Choose a finding to see it. ↓ and ↑ (or J and K) step through them, / filters, and Esc shows all.")];
  const { title } = KINDS[finding.kind];
  const heading = [`${finding.number}. ${title}`, finding.was && `was ${finding.was}`, sizeText(finding), isKnown(finding) && finding.fault && "in the baseline"];
  const buttons = [copyButton(finding), button("", actions.onClose, "Show all")];
  return [
    element("h2", "", element("span", "", heading.filter(Boolean).join(", ")), ...buttons),
    element("dl", "", ...facts(factsOf(finding, actions))),
    element("p", "", meaningOf(finding)),
    ...warningsOf(finding).map((warning) => element("p", "warning", warning)),
  ];
}

function missingText(hash) {
  const query = new URLSearchParams(hash.slice(1));
  const pair = query.has("a") ? `between ${query.get("a")} and ${query.get("b")}` : hash.slice(1);
  return `This report has no finding ${pair} that fits the link.`;
}
