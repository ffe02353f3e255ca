// The list of findings, whole or in groups of which one is open.

// Rows are made as they are needed, since a report can hold a million findings.
const ROWS_AT_ONCE = 200;

// A longer name gets the whole width of its row.
const LONG_NAME = 40;

const labelsOf = (key, { parts }, missing) => (parts.length ? parts.map((part) => data[key][part] ?? missing) : [missing]);

// For each way to group, the titles of the groups that a finding is in.
const GROUPINGS = {
  part: (finding) => finding.names,
  ...(data.classes && { class: (finding) => [labelsOf("classes", finding, "no class").sort().join(" with ")] }),
  ...(data.storeys && { storey: (finding) => labelsOf("storeys", finding, "no storey") }),
};

// Those with the most faults come first, and then those with the worst finding.
function groupsOf(shown, titlesOf) {
  const groups = new Map();
  for (const finding of shown) {
    for (const title of new Set(titlesOf(finding))) {
      const group = groups.get(title) ?? groups.set(title, { title, members: [], faults: 0 }).get(title);
      group.members.push(finding);
      group.faults += Boolean(finding.fails);
    }
  }
  return [...groups.values()].sort((a, b) => b.faults - a.faults);
}

// All of a name shows, since any of it may be what tells two parts apart. It wraps after the steps of its path.
const nameElement = (name) => element("span", "part", ...name.split(/(?<=[/:])/).flatMap((step) => [step, element("wbr", "")]));

class FindingList {
  root = byId("list");
  chosen = null;
  open = null;

  // `onScope` is called when other findings come into `scope`.
  constructor(onChoose, onScope) {
    Object.assign(this, { onChoose, onScope, filter: new Filter(() => this.refresh()) });
    byId("grouping").append(...Object.keys(GROUPINGS).map((key) => new Option(`By ${key}`, key)));
    byId("grouping").onchange = () => this.refresh();
    this.arrange();
  }

  // The findings that the overview shows.
  get scope() {
    return this.open?.members ?? this.shown;
  }

  refresh() {
    const wasOpen = this.open;
    this.arrange();
    this.onScope(wasOpen?.title !== this.open?.title);
  }

  arrange() {
    const titlesOf = GROUPINGS[byId("grouping").value];
    this.shown = this.filter.apply();
    this.groups = titlesOf && groupsOf(this.shown, titlesOf);
    this.unfold(this.groups?.find((group) => group.title === this.open?.title || this.groups.length === 1));
    this.showRows(0);
    this.root.scrollTop = 0;
  }

  unfold(group) {
    this.open = group ?? null;
    this.entries = this.groups?.flatMap((it) => (it === group ? [it, ...it.members] : [it])) ?? this.shown;
  }

  toggle(group) {
    this.unfold(group === this.open ? null : group);
    this.reveal(group, true);
    this.onScope(true);
  }

  // Shows the batch of rows that starts at `first`.
  showRows(first) {
    const batch = this.entries.slice(first, first + ROWS_AT_ONCE);
    const later = this.entries.length - first - batch.length;
    const jump = (count, word, place) => (count ? [button("", () => this.reveal(this.entries[place]), `${grouped(count)} ${word}`)] : []);
    this.rows = new Map(batch.map((entry) => [entry, entry.members ? this.heading(entry) : this.row(entry)]));
    this.root.replaceChildren(...jump(first, "earlier", first - 1), ...this.rows.values(), ...jump(later, "more", first + batch.length));
    if (!batch.length) this.root.append(element("p", "", findings.length ? "No finding fits the filter." : "No findings."));
  }

  reveal(entry, isStale) {
    const place = this.entries.indexOf(entry);
    const isElsewhere = !this.rows.has(entry);
    if (place >= 0 && (isStale || isElsewhere)) this.showRows(place - (place % ROWS_AT_ONCE));
    const [row, list] = [this.rows.get(entry), this.root].map((it) => it?.getBoundingClientRect());
    // Only the list scrolls, so that a narrow screen keeps the view in sight.
    if (row && (isElsewhere || row.top < list.top)) this.root.scrollTop += row.top - list.top;
    else if (row?.bottom > list.bottom) this.root.scrollTop += row.bottom - list.bottom;
  }

  heading(group) {
    const faults = group.faults ? [element("b", "", counted(group.faults, "fault")), " of "] : [];
    const made = element("div", "group", nameElement(group.title), element("span", "size", ...faults, grouped(group.members.length)));
    return Object.assign(made, { role: "treeitem", ariaExpanded: group === this.open, onclick: () => this.toggle(group) });
  }

  row(finding) {
    const [first, second] = finding.names.map(nameElement);
    const cells = [element("span", "number", finding.number), first, element("span", "kind", kindText(finding)), second, element("span", "size", sizeText(finding))];
    const row = element("div", `row ${finding.kind} ${(isKnown(finding) && finding.fault) || isPressFit(finding) ? "accepted" : ""}`, ...cells);
    const onclick = () => this.onChoose(finding);
    row.classList.toggle("wide", finding.names.some((name) => name.length > LONG_NAME));
    return Object.assign(row, { id: `row${finding.number}`, role: "treeitem", ariaSelected: finding === this.chosen, onclick });
  }

  mark(finding) {
    const isFolded = Boolean(this.groups && finding && !this.open?.members.includes(finding));
    this.chosen = finding;
    if (isFolded) this.unfold(this.groups.find((group) => group.members.includes(finding)));
    this.reveal(finding, isFolded);
    for (const [entry, row] of this.rows) if (!entry.members) row.ariaSelected = entry === finding;
    this.root.setAttribute("aria-activedescendant", this.rows.get(finding)?.id ?? "");
  }

  // Past the end of a group, it goes on in the next.
  step(by) {
    let place = (this.groups && !this.open ? -1 : this.scope.indexOf(this.chosen)) + by;
    const isPast = !this.open || (this.chosen && !this.scope[place]);
    const next = isPast && this.groups?.[Math.max(0, this.groups.indexOf(this.open) + Math.sign(by))];
    if (next && next !== this.open) {
      this.unfold(next);
      this.reveal(next, true);
      place = by > 0 ? 0 : Infinity;
    }
    const finding = this.scope[clamp(place, 0, this.scope.length - 1)];
    if (finding) this.onChoose(finding);
  }
}
