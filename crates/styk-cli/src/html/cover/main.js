// Shows the pieces or spheres, each in a colour of its own, or the original through them.

const ORIGINAL_COLOUR = "#8e9bab";
const COVER_COLOURS = ["#f5a031", "#3f8cf0", "#58b368", "#e2626b", "#9b7ede", "#e8cf4a", "#45bcc4", "#e58fc4", "#a9805b"];

const [originals, cover] = ["old", "cover"].map((key) => data.links.flatMap((link) => link[key]));
const colourOf = (part) => (originals.includes(part) ? ORIGINAL_COLOUR : COVER_COLOURS[part % COVER_COLOURS.length]);
const MODES = { Cover: { solid: cover }, "See through": { glass: cover } };

let viewer = null;

function showMode(name) {
  for (const choice of byId("modes").children) choice.ariaPressed = choice.textContent === name;
  viewer?.show({ colourOf, ...MODES[name] });
}

function linkRow(link) {
  const fit = () => viewer?.fit(false, undefined, link.cover.map((part) => viewer.parts[part]).filter((part) => part.model));
  return button("", fit, element("b", "", link.name), element("span", "", link.text));
}

byId("title").textContent = data.title;
byId("verdict").textContent = `Covered, error at most ${withUnit(data.error)}`;
byId("modes").append(...Object.keys(MODES).map((name) => button("", () => showMode(name), name)));
byId("links").append(...data.links.map(linkRow));
writeNotes();
viewer = await Viewer.open(byId("view"), "z");
showMode("Cover");
