// The list of findings, with its filters.

// Rows are made as they are needed, since a report can hold a million findings.
const ROWS_AT_ONCE = 300;

class FindingList {
  root = byId("list");
  accepts = () => true;
  chosen = null;

  constructor(onChoose, onFilter) {
    Object.assign(this, { onChoose, onFilter });
    const kinds = Object.entries(KINDS).map(([kind, { title }]) => [title, kind, (it) => it.kind === kind]);
    const fresh = data.hasBaseline ? [["New", "", (it) => it.new]] : [];
    byId("kinds").append(...[["All", "", this.accepts], ...fresh, ...kinds].flatMap((it) => this.chip(...it)));
    byId("search").oninput = () => this.refilter();
    this.filter();
  }

  chip(title, className, accepts) {
    const count = findings.filter(accepts).length;
    const press = () => {
      for (const other of byId("kinds").children) other.ariaPressed = other === chip;
      this.accepts = accepts;
      this.refilter();
    };
    const chip = button(className, press, title, element("b", "", grouped(count)));
    chip.ariaPressed = accepts === this.accepts;
    return count > 0 || accepts === this.accepts ? [chip] : [];
  }

  refilter() {
    this.filter();
    this.onFilter();
  }

  // Every word must be in one of the two names.
  filter() {
    const words = byId("search").value.toLowerCase().split(/\s+/).filter(Boolean);
    const isNamed = ({ parts }) => words.every((word) => parts.some((it) => nameOf(it).toLowerCase().includes(word)));
    this.shown = findings.filter((finding) => this.accepts(finding) && isNamed(finding));
    this.showRows(0);
    this.root.scrollTop = 0;
  }

  // Shows the batch of rows that starts at `first`.
  showRows(first) {
    const batch = this.shown.slice(first, first + ROWS_AT_ONCE);
    const later = this.shown.length - first - batch.length;
    const jump = (count, word, place) => (count ? [button("", () => this.onChoose(this.shown[place]), `${grouped(count)} ${word}`)] : []);
    this.rows = new Map(batch.map((finding) => [finding, this.row(finding)]));
    this.root.replaceChildren(...jump(first, "earlier", first - 1), ...this.rows.values(), ...jump(later, "more", first + batch.length));
    if (!batch.length) this.root.append(element("p", "", findings.length ? "No finding fits the filter." : "No parts overlap, touch or come too near."));
  }

  row(finding) {
    const [first, second] = finding.parts.map((part) => Object.assign(element("span", "part", nameOf(part)), { title: nameOf(part) }));
    const kind = element("span", "kind", isKnown(finding) ? `${finding.kind}, known` : finding.kind);
    const cells = [element("span", "number", finding.number), first, kind, second, element("span", "size", sizeText(finding))];
    const row = element("div", `row ${finding.kind} ${isKnown(finding) ? "known" : ""}`, ...cells);
    const onclick = () => this.onChoose(finding);
    return Object.assign(row, { id: `row${finding.number}`, role: "option", ariaSelected: finding === this.chosen, onclick });
  }

  mark(finding) {
    const place = this.shown.indexOf(finding);
    this.chosen = finding;
    if (place >= 0 && !this.rows.has(finding)) this.showRows(place - (place % ROWS_AT_ONCE));
    for (const [other, row] of this.rows) row.ariaSelected = other === finding;
    this.rows.get(finding)?.scrollIntoView({ block: "nearest" });
    this.root.setAttribute("aria-activedescendant", this.rows.get(finding)?.id ?? "");
  }

  step(by) {
    const next = this.shown[clamp(this.shown.indexOf(this.chosen) + by, 0, this.shown.length - 1)];
    if (next) this.onChoose(next);
  }
}
