// What the page says about the verdict, and about the moment that it shows.

const EVENT_TITLES = { free: "Least clearance", contact: "First contact", near: "First too near", undecided: "Proven free up to" };

// A contact is reported just before the bodies meet: within this many metres.
const TOLERANCE = 1e-6;

const nameOf = (part) => data.stage.parts[part].name;
const isFault = ({ nearest, required }) => nearest.distance <= required + TOLERANCE;

function writeVerdict() {
  byId("title").textContent = data.title;
  byId("summary").textContent = data.summary;
  Object.assign(byId("verdict"), { textContent: data.headline, className: fails ? "fails" : data.verdict });
  byId("event").hidden = data.keyFrame === null;
  byId("event").querySelector("span").textContent = EVENT_TITLES[data.verdict];
  byId("least").hidden = data.leastFrame === null;
  byId("event").querySelector("dl").append(...facts(data.facts));
}

function clearanceText({ nearest: { distance } }) {
  if (Math.abs(distance) <= TOLERANCE) return "in contact";
  return `${lengthText(Math.abs(distance))} ${distance < 0 ? "deep" : "apart"}`;
}

const momentText = (frame) => (data.isTimed ? `${frame.along.toFixed(3)} s` : `waypoint ${frame.along.toFixed(3)}`);

// A time since 1970 as a date. The frames count from the path's first time.
function dateRows(frame) {
  const date = new Date(Math.round(1000 * (data.epoch + frame.along)));
  if (data.epoch === null || !(date.getUTCFullYear() < 3000)) return [];
  return [["date", date.toISOString().replace("T", " ").replace("Z", " UTC")]];
}

function jointRow({ name, limits, isAngle }, value) {
  const text = isAngle ? `${((value * 180) / Math.PI).toFixed(1)}°` : lengthText(value);
  const share = limits ? (value - limits[0]) / (limits[1] - limits[0] || 1) : 0;
  const mark = element("i", "");
  mark.style.left = `${100 * clamp(share, 0, 1)}%`;
  const range = limits ? element("span", "range", mark) : element("span", "");
  return [name, range, element("span", share < 0 || share > 1 ? "beyond" : "", text)];
}

function writeFrame(frame) {
  const rows = [["time", `${momentText(frame)}, in segment ${frame.segment}`], ...dateRows(frame)];
  if (frame.nearest) {
    rows.push(...frame.nearest.pair.map((part, side) => [side ? "to" : "nearest", swatch(PAIR_COLOURS[side]), nameOf(part)]));
    rows.push(["gap", clearanceText(frame)]);
  }
  byId("now").querySelector("dl").replaceChildren(...facts(rows));
  byId("joints").firstChild.replaceChildren(...facts(data.joints.map((joint, at) => jointRow(joint, frame.values[at]))));
}
