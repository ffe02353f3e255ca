// A plane that cuts away what is on the eye's side of it, and its controls.

const SECTION_NORMALS = { X: [1, 0, 0], Y: [0, 1, 0], Z: [0, 0, 1] };

// The slider reaches this many of the camera's radii either way, so it is as fine as the view is close.
const SECTION_REACH = 1.5;

class Section {
  // Null while nothing is cut.
  normal = null;
  anchor = [0, 0, 0];
  reach = 1;
  slider = Object.assign(element("input", ""), { type: "range", min: -1, max: 1, step: 0.002, value: 0, ariaLabel: "Place of the section" });
  readout = element("output", "");

  constructor(viewer) {
    this.viewer = viewer;
    this.toggle = Object.assign(button("cut", () => this.turnTo(this.normal ? null : this.facingAxis()), "Section"), { ariaPressed: false });
    this.axes = Object.keys(SECTION_NORMALS).map((name) => button("", () => this.face(name), name));
    const square = Object.assign(button("", () => this.turnTo("View"), "View"), { title: "Square to the present view" });
    this.axes.push(square);
    this.bar = Object.assign(element("div", "section", ...this.axes, this.slider, this.readout), { hidden: true });
    this.slider.oninput = () => this.update();
    this.slider.onkeydown = (event) => event.key !== "Escape" && event.stopPropagation();
  }

  facingAxis() {
    const back = this.viewer.camera.basis()[2].map(Math.abs);
    return "XYZ"[back.indexOf(Math.max(...back))];
  }

  // Cuts across an axis, and looks along it.
  face(name) {
    const { camera } = this.viewer;
    const normal = SECTION_NORMALS[name];
    this.turnTo(name);
    this.viewer.flyTo(camera.anglesOf(dot(normal, camera.basis()[2]) < 0 ? times(normal, -1) : normal));
  }

  turnTo(name) {
    Object.assign(this, { name, normal: name && (SECTION_NORMALS[name] ?? this.viewer.camera.basis()[2]) });
    this.toggle.ariaPressed = Boolean(name);
    this.bar.hidden = !name;
    for (const axis of this.axes) axis.ariaPressed = axis.textContent === name;
    this.slider.value = 0;
    this.update();
  }

  moveTo(anchor, radius) {
    Object.assign(this, { anchor, reach: SECTION_REACH * radius });
    this.slider.value = 0;
    if (this.normal) this.update();
  }

  get offset() {
    return this.slider.valueAsNumber * this.reach;
  }

  update() {
    const axis = "XYZ".indexOf(this.name);
    this.readout.textContent = axis < 0 ? "" : pointText([this.anchor[axis] + this.offset], 100 * this.reach);
    this.viewer.redraw();
  }

  // A point of the plane, and the normal that points to the eye's side.
  plane(camera) {
    if (!this.normal) return null;
    const side = dot(this.normal, camera.basis()[2]) < 0 ? -1 : 1;
    return { point: plus(this.anchor, times(this.normal, this.offset)), normal: times(this.normal, side) };
  }
}
