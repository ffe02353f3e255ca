// The clearance along the path. It can be dragged, like the slider under it, and the wheel zooms it.

const { frames } = data;
const [start, end] = [frames[0].along, frames.at(-1).along];
const fails = ["contact", "near", "undecided"].includes(data.verdict);
const MARGIN = { left: 70, right: 20, top: 10, bottom: 18 };

// The plot shows at least this share of the path.
const NARROWEST = 1e-4;

const shareOf = (frame) => (frame.along - start) / (end - start || 1);

// Round numbers from `low` to `high`, with about so many steps.
function ticks(low, high, steps, least = 0) {
  const step = Math.max(least, roundStep((1.6 * (high - low)) / Math.max(steps, 1) || 1));
  const first = Math.ceil(low / step);
  return Array.from({ length: clamp(Math.floor(high / step) - first + 1, 0, 50) }, (_, at) => (first + at) * step);
}

class Plot {
  root = byId("plot");
  cursor = svgElement("path", { class: "cursor" });

  // The shares of the path at its two edges.
  window = [0, 1];

  constructor(onSeek) {
    const shareAt = ({ offsetX }) => clamp((offsetX - this.x(0)) / (this.x(1) - this.x(0)), ...this.window);
    this.root.onpointerdown = (event) => (this.root.setPointerCapture(event.pointerId), onSeek(shareAt(event)));
    this.root.onpointermove = (event) => event.buttons && onSeek(shareAt(event));
    this.root.ondblclick = () => this.zoom(Infinity);
    this.root.onwheel = (event) => {
      event.preventDefault();
      this.zoom(2 ** clamp(event.deltaY / (event.deltaMode ? 6 : 200), -1, 1), shareAt(event));
    };
    this.sampled = frames.filter((frame) => frame.nearest);
    new ResizeObserver(() => this.draw()).observe(this.root);
    this.frame = frames[0];
    this.draw();
  }

  // Widens the window by a factor, about a share of the path that stays in its place.
  zoom(factor, about = shareOf(this.frame)) {
    const [from, to] = this.window;
    const width = clamp((to - from) * factor, NARROWEST, 1);
    this.showFrom(about - ((about - from) / (to - from)) * width, width);
  }

  showFrom(share, width) {
    const from = clamp(share, 0, 1 - width);
    this.window = [from, from + width];
    this.draw();
  }

  // The samples in the window, and the next on each side.
  visible() {
    const [from, to] = this.window;
    const share = (at) => shareOf(this.sampled[clamp(at, 0, this.sampled.length - 1)]);
    return this.sampled.filter((_, at) => share(at + 1) >= from && share(at - 1) <= to);
  }

  // The distances at the bottom and the top. Only the whole plot always goes down to 0.
  rangeOf(samples) {
    const isWhole = this.window[1] - this.window[0] === 1 || samples.length === 0;
    const distances = [...samples.map((frame) => frame.nearest.distance), ...(isWhole ? [0, ...samples.map((frame) => frame.required)] : [])];
    const [low, high] = [Math.min(...distances), Math.max(...distances)];
    const margin = 0.06 * (high - low) || 0.001;
    return [low - margin, high + margin];
  }

  x(share) {
    const [from, to] = this.window;
    return MARGIN.left + ((share - from) / (to - from)) * (this.root.clientWidth - MARGIN.left - MARGIN.right);
  }

  y(distance) {
    const [low, high] = this.range;
    return MARGIN.top + ((high - distance) / (high - low)) * (this.root.clientHeight - MARGIN.top - MARGIN.bottom);
  }

  across(distance) {
    return `M${this.x(this.window[0])},${this.y(distance)}H${this.x(this.window[1])}`;
  }

  upright(frame) {
    return `M${this.x(shareOf(frame))},${MARGIN.top}V${this.y(this.range[0])}`;
  }

  draw() {
    const samples = this.visible();
    this.range = this.rangeOf(samples);
    const [left, right] = this.window.map((share) => this.x(share));
    const [bottom, width] = [this.y(this.range[0]), Math.max(right - left, 1)];
    const levels = ticks(...this.range, (bottom - MARGIN.top) / 22);
    const [early, late] = this.window.map((share) => start + share * (end - start));
    const moments = ticks(early, late, width / 90, data.isTimed || late - early < 2 ? 0 : 1);
    const label = (x, y, anchor, text) => svgElement("text", { x, y, "text-anchor": anchor }, text);
    // An inner picture cuts off what is outside the window.
    const inner = { x: left - 6, width: width + 12, height: bottom + 6, viewBox: `${left - 6} 0 ${width + 12} ${bottom + 6}` };
    const digits = clamp(Math.ceil(Math.log10(Math.abs(this.range[1]) / (levels[1] - levels[0]))) + 1 || 3, 3, 9);
    this.root.replaceChildren(
      svgElement("svg", inner, ...this.marks(samples, levels, { left, width, bottom })),
      ...levels.map((level) => label(MARGIN.left - 8, this.y(level) + 4, "end", `${figure(level * 1000, digits)} mm`)),
      ...moments.map((along) => label(this.x(shareOf({ along })), bottom + 14, "middle", Number(along.toPrecision(14)) + (data.isTimed ? " s" : ""))),
      label(MARGIN.left - 8, bottom + 14, "end", data.isTimed ? "" : "waypoint"),
    );
    this.cursor.setAttribute("d", this.upright(this.frame));
  }

  marks(samples, levels, { left, width, bottom }) {
    const path = (name, d) => svgElement("path", { class: name, d });
    const spot = (frame) => [this.x(shareOf(frame)), this.y(frame.nearest.distance)];
    // Each moment has the clearance of its own nearest pair.
    const heights = samples.map((frame) => clamp(this.y(frame.required), MARGIN.top, bottom));
    const steps = samples.map((frame, at) => `H${this.x(shareOf(frame))}V${heights[at]}`);
    const edge = `M${left},${heights[0] ?? bottom}${steps.join("")}H${left + width}`;
    const keys = samples.filter((frame) => [frames[data.keyFrame], frames[data.leastFrame]].includes(frame)).map(spot);
    return [
      path("forbidden", `${edge}V${bottom}H${left}Z`),
      path("grid", levels.map((level) => this.across(level)).join("")),
      path("waypoints", frames.filter((it) => it.isWaypoint).map((it) => this.upright(it)).join("")),
      path("limit", edge),
      path("clearance", samples.map((frame, at) => (at ? "L" : "M") + spot(frame)).join("")),
      this.cursor,
      ...keys.map(([cx, cy]) => svgElement("circle", { class: fails ? "fault" : "", cx, cy, r: 5 })),
    ];
  }

  // The window follows a frame that leaves it.
  point(frame) {
    const [[from, to], share] = [this.window, shareOf((this.frame = frame))];
    if (share < from || share > to) this.showFrom(share - 0.5 * (to - from), to - from);
    else this.cursor.setAttribute("d", this.upright(frame));
  }
}
