// Ties the slider to the view. The first parts are the links, which each frame poses.

const LINK_COLOURS = ["#e9ecf0", "#8e9bab"];
const OBSTACLE_COLOUR = "#cfc8b8";
const TRACE_COLOUR = "#5d6b7c";
const ZOOM_STEP = 3;
const SEEK_KEYS = { ArrowLeft: -1, ArrowRight: 1, ArrowDown: -1, ArrowUp: 1, PageDown: -20, PageUp: 20 };

// A path plays in its own time, within these bounds.
const PLAY_SECONDS = clamp(data.isTimed ? end - start : 8, 3, 30);

const links = frames[0].poses.length;
const obstacles = data.stage.parts.map((_, part) => part).slice(links);
const slider = byId("slider");
const plot = new Plot((share) => scrub(frameAt(share)));
let [viewer, shown, playing, linking] = [null, 0, 0, 0];

function frameAt(share) {
  const miss = (at) => Math.abs(shareOf(frames[at]) - share);
  return frames.reduce((best, _, at) => (miss(at) < miss(best) ? at : best), 0);
}

function sceneOf(frame) {
  const { pair = [], gap } = frame.nearest ?? {};
  return {
    colourOf: (part) => PAIR_COLOURS[pair.indexOf(part)] ?? (part < links ? LINK_COLOURS[part % 2] : OBSTACLE_COLOUR),
    glass: byId("glass").checked ? obstacles : pair.filter((part) => part >= links),
    lines: data.trace ? [{ stored: data.trace, colour: TRACE_COLOUR, pixels: 1.6 }] : [],
    gap,
    pins: gap ? [{ point: between(...gap, 0.5), text: clearanceText(frame), className: `bare ${isFault(frame) ? "fault" : ""}` }] : [],
  };
}

function show(at) {
  const frame = frames[(shown = at)];
  Object.assign(slider, { value: shareOf(frame), ariaValueText: momentText(frame) });
  plot.point(frame);
  writeFrame(frame);
  byId("link").href = `#t=${Number(frame.along.toPrecision(14))}`;
  if (!viewer) return;
  frame.poses.forEach((pose, link) => (viewer.parts[link].pose = pose));
  viewer.show(sceneOf(frame));
}

function pause() {
  cancelAnimationFrame(playing);
  playing = 0;
  byId("play").textContent = "Play";
}

// The address names the moment that is shown, as in #t=1.25. Browsers limit how often it may change.
function linkToShown() {
  clearTimeout(linking);
  linking = setTimeout(() => history.replaceState(null, "", byId("link").hash), 200);
}

function linkedFrame() {
  const along = parseFloat(new URLSearchParams(location.hash.slice(1)).get("t"));
  return Number.isFinite(along) ? frameAt(shareOf({ along: along > end && data.epoch ? along - data.epoch : along })) : null;
}

function scrub(at) {
  pause();
  show(clamp(at, 0, frames.length - 1));
  linkToShown();
}

function play() {
  const [from, began] = [shown === frames.length - 1 ? 0 : shareOf(frames[shown]), performance.now()];
  const step = () => {
    const share = from + (performance.now() - began) / 1000 / PLAY_SECONDS;
    show(frameAt(share));
    if (share >= 1) pause();
    else playing = requestAnimationFrame(step);
  };
  byId("play").textContent = "Pause";
  step();
}

function closeInOn(at) {
  const { pair, gap, distance } = frames[at].nearest ?? {};
  scrub(at);
  if (!viewer || !gap) return;
  const size = Math.min(...pair.map((part) => viewer.parts[part].model?.radius ?? Infinity), viewer.camera.sceneRadius);
  viewer.flyTo({ center: between(...gap, 0.5), radius: 3 * Math.max(size, distance) });
}

// Frames all the room that the robot passes through, and the obstacle that the verdict names.
function frameMotion() {
  const some = frames.filter((_, at) => at % 20 === 0 || at === shown);
  const passing = some.flatMap(({ poses }) => poses.map((pose, link) => ({ pose, model: viewer.parts[link].model })));
  const room = passing.length ? ballAround(passing.map(ballOf)).radius : Infinity;
  const named = (frames[shown].nearest?.pair ?? []).map((part) => viewer.parts[part]);
  if (passing.length) viewer.fit(true, undefined, [...passing, ...named.filter((part) => part.model?.radius < room)]);
}

function isHidden({ nearest }) {
  const away = times(viewer.camera.basis()[2], -1);
  const others = viewer.drawn.filter(({ number }) => number >= links && !nearest?.pair.includes(number));
  return Boolean(nearest) && others.some((part) => firstHit(part, nearest.gap[0], away) < 0);
}

const toggle = () => (playing ? scrub(shown) : play());

slider.oninput = () => scrub(frameAt(slider.valueAsNumber));
byId("play").onclick = toggle;
byId("show").onclick = () => closeInOn(data.keyFrame);
byId("least").onclick = () => closeInOn(data.leastFrame);
byId("zoom-in").onclick = () => plot.zoom(1 / ZOOM_STEP);
byId("zoom-out").onclick = () => plot.zoom(ZOOM_STEP);
window.onhashchange = () => scrub(linkedFrame() ?? shown);
byId("glass").onchange = () => show(shown);
document.onkeydown = (event) => {
  if (isShortcut(event)) return;
  if (SEEK_KEYS[event.key]) scrub(shown + SEEK_KEYS[event.key]);
  else if (event.key === " " && !event.target.matches("button, [type=checkbox]")) toggle();
  else return;
  event.preventDefault();
};

writeVerdict();
writeNotes();
show(linkedFrame() ?? data.keyFrame ?? 0);
viewer = await Viewer.open(byId("view"), "z");
if (viewer) byId("glass").checked = isHidden(frames[shown]);
show(shown);
if (viewer) frameMotion();
