// Which findings are shown: by their kind, and by the names of their parts.

const MAX_SUGGESTIONS = 40;

// As in the command: a whole name, with * for any text and ? for any character. Both are lists of characters.
function matchesPattern(pattern, name) {
  let [at, seen, star, resume] = [0, 0, -1, 0];
  while (seen < name.length) {
    if (pattern[at] === "*") [star, resume] = [at++, seen];
    else if (pattern[at] === "?" || pattern[at] === name[seen]) [at, seen] = [at + 1, seen + 1];
    else if (star >= 0) [at, seen] = [star + 1, ++resume];
    else return false;
  }
  return pattern.slice(at).every((character) => character === "*");
}

// The number of findings of each name, the most first.
const findingsByName = (() => {
  const counts = new Map(data.stage.parts.map(({ name }) => [name, 0]));
  for (const name of findings.flatMap((it) => it.names)) counts.set(name, (counts.get(name) ?? 0) + 1);
  return new Map([...counts].sort((a, b) => b[1] - a[1]));
})();

const namesThat = (test) => [...findingsByName.keys()].filter((name) => test(name.normalize()));

const namesWith = (text) => namesThat((name) => name.toLowerCase().includes(text.normalize().toLowerCase()));

// The names that a box selects, and how its text was taken: as a whole name, else a pattern, else part of a name.
function selection(typed) {
  const text = typed.trim().normalize();
  if (!text) return null;
  const whole = namesThat((name) => name.trim() === text);
  if (whole.length) return { names: new Set(whole), told: `1 part is named “${text}”` };
  const [isPattern, pattern] = [/[*?]/.test(text), [...text]];
  const names = isPattern ? namesThat((name) => matchesPattern(pattern, [...name])) : namesWith(text);
  const verbs = isPattern ? ["part matches", "parts match"] : ["name contains", "names contain"];
  return { names: new Set(names), told: `${counted(names.length, ...verbs)} “${text}”` };
}

class Filter {
  boxes = [byId("search"), byId("other")];
  chips = [
    ["All", "all", () => true],
    ...(data.hasBaseline ? [["New", "new", (it) => it.new]] : []),
    ...Object.entries(KINDS).map(([kind, { title }]) => [title, kind, (it) => it.kind === kind]),
  ]
    .filter(([, , accepts], place) => place === 0 || findings.some(accepts))
    .map(([title, className, accepts]) => ({ accepts, shown: button(className, () => this.press(accepts), title, element("b", "")) }));
  accepts = this.chips[0].accepts;

  constructor(onChange) {
    this.onChange = onChange;
    byId("kinds").append(...this.chips.map(({ shown }) => shown));
    byId("sense").onchange = onChange;
    for (const box of this.boxes) {
      box.onfocus = () => this.suggest(box);
      box.oninput = () => (this.suggest(box), onChange());
    }
  }

  press(accepts) {
    this.accepts = accepts;
    this.onChange();
  }

  // Shows the findings of one part, or all of them.
  reset(name = "") {
    [this.boxes[0].value, this.boxes[1].value, byId("sense").value] = [name, "", "only"];
    this.press(this.chips[0].accepts);
  }

  suggest(box) {
    const option = (name) => Object.assign(element("option", ""), { value: name, label: `${name}: ${counted(findingsByName.get(name), "finding")}` });
    byId("names").replaceChildren(...namesWith(box.value.trim()).slice(0, MAX_SUGGESTIONS).map(option));
  }

  // The findings that pass. It also writes the counts.
  apply() {
    const sets = this.boxes.map((box) => selection(box.value));
    const has = (side, name) => sets[side]?.names.has(name) ?? true;
    const isPair = ({ names: [a, b] }) => (has(0, a) && has(1, b)) || (has(0, b) && has(1, a));
    const isHiding = byId("sense").value === "hide" && sets.some(Boolean);
    const named = findings.filter((finding) => isPair(finding) !== isHiding);
    for (const { accepts, shown } of this.chips) {
      shown.lastChild.textContent = grouped(named.filter(accepts).length);
      shown.ariaPressed = accepts === this.accepts;
    }
    const passed = named.filter(this.accepts);
    const share = `${grouped(passed.length)} of ${counted(findings.length, "finding")}`;
    const told = sets.filter(Boolean).map((it) => it.told);
    byId("count").replaceChildren(...(told.length || passed.length < findings.length ? [[share, ...told].join(" · "), button("plain", () => this.reset(), "Reset")] : []));
    return passed;
  }
}
