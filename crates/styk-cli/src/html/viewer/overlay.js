// What is drawn flat over the picture: pins, a gap, the axes and a scale.

const AXIS_COLOURS = ["#d1453b", "#2e9148", "#2f6fd6"];

// A label stands off its spot by so many pixels each way, on the first of these sides that has room.
const LABEL_OFFSET = 40;
const LABEL_SIDES = [[1, -1], [-1, -1], [1, 1], [-1, 1]];
const LABEL_MARGIN = 4;

const meet = (a, b) => [0, 1].every((axis) => a.at[axis] < b.at[axis] + b.size[axis] && b.at[axis] < a.at[axis] + a.size[axis]);

// A box of this size beside a spot: within the view, and off the `taken` boxes if it can be.
function labelBox(spot, size, view, taken) {
  const boxes = LABEL_SIDES.map((side) => {
    const wanted = side.map((sign, axis) => spot[axis] + sign * LABEL_OFFSET - (sign < 0 ? size[axis] : 0));
    const at = wanted.map((x, axis) => clamp(x, LABEL_MARGIN, view[axis] - size[axis] - LABEL_MARGIN));
    return { at, size, fits: `${at}` === `${wanted}` };
  });
  const free = boxes.filter((box) => !taken.some((other) => meet(box, other)));
  return free.find((box) => box.fits) ?? free[0] ?? boxes[0];
}

class Overlay {
  drawing = svgElement("svg", { class: "overlay", "aria-hidden": "true" });
  labels = element("div", "overlay");
  pins = [];

  // A pin is { point, text, className, onclick }, and a gap is two points.
  set(pins, gap) {
    this.gap = gap;
    this.pins = pins.map(({ point, text, className = "", onclick }) => {
      const label = onclick ? button("", onclick, text) : element("span", "", text);
      label.tabIndex = -1;
      return { point, label: !onclick && label, shown: element("div", `pin ${className}`, label) };
    });
    // The first pin ends up on top.
    this.labels.replaceChildren(...this.pins.map(({ shown }) => shown).reverse());
  }

  draw(camera) {
    const controls = this.labels.parentNode.querySelector(".toolbar");
    const taken = [{ at: [controls.offsetLeft, controls.offsetTop], size: [controls.offsetWidth, controls.offsetHeight] }];
    for (const { point, label, shown } of this.pins) {
      const spot = camera.toScreen(point);
      shown.hidden = !spot.every((x, axis) => x >= 0 && x <= camera.size[axis]);
      shown.style.transform = `translate(${spot[0]}px, ${spot[1]}px)`;
      if (label && !shown.hidden) taken.push(this.place(label, spot, camera.size, taken));
    }
    this.drawing.replaceChildren(...this.gapMarks(camera), ...this.axes(camera), ...this.scale(camera));
  }

  // Also aims the pin's leader at the nearest point of the label.
  place(label, spot, view, taken) {
    label.style.maxWidth = `${Math.min(360, view[0] - 2 * LABEL_MARGIN)}px`;
    const box = labelBox(spot, [label.offsetWidth, label.offsetHeight], view, taken);
    const [x, y] = spot.map((at, axis) => clamp(at, box.at[axis] + 2, box.at[axis] + box.size[axis] - 2) - at);
    Object.assign(label.style, { left: `${box.at[0] - spot[0]}px`, top: `${box.at[1] - spot[1]}px` });
    label.parentNode.style.setProperty("--length", `${Math.hypot(x, y)}px`);
    label.parentNode.style.setProperty("--angle", `${Math.atan2(y, x)}rad`);
    return box;
  }

  gapMarks(camera) {
    if (!this.gap) return [];
    const ends = this.gap.map((point) => camera.toScreen(point));
    const dots = ends.map(([cx, cy]) => svgElement("circle", { class: "gap", cx, cy, r: 3.5 }));
    return [svgElement("path", { class: "gap", d: `M${ends[0]}L${ends[1]}` }), ...dots];
  }

  axes(camera) {
    const [right, up] = camera.basis();
    const origin = [46, camera.size[1] - 46];
    return AXES.flatMap((axis) => {
      const tip = (pixels) => [origin[0] + pixels * right[axis], origin[1] - pixels * up[axis]];
      const [[x, y], colour] = [tip(34), AXIS_COLOURS[axis]];
      const line = svgElement("path", { d: `M${origin}L${tip(25)}`, stroke: colour });
      return [line, svgElement("text", { x, y, fill: colour }, "XYZ"[axis])];
    });
  }

  scale(camera) {
    const length = roundStep(120 * camera.pixel);
    const [x, y, width] = [104, camera.size[1] - 22, length / camera.pixel];
    const bar = svgElement("path", { d: `M${x},${y - 5}v5h${width}v-5`, stroke: "currentColor" });
    return [bar, svgElement("text", { x: x + width / 2, y: y - 12, fill: "currentColor" }, lengthText(length))];
  }
}
