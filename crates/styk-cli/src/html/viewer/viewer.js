// The 3D view of `data.stage`. A page says what to `show` and where to `flyTo`, and may change the parts' poses.

const NO_WEBGL = "The 3D view needs WebGL 2, which this browser lacks or has turned off. The rest of the report is complete.";
const LOST_WEBGL = "The browser has stopped the 3D view. Reload the page to get it back.";
const HINT = "Drag to orbit · right-drag to pan · scroll to zoom · click a part for its name";
const KEYS = "3D view. Arrow keys orbit, with Shift they pan, plus and minus zoom, and F fits all.";
const VIEWS = { Iso: HOME, Top: { yaw: -Math.PI / 2, pitch: Math.PI / 2 }, Front: { yaw: -Math.PI / 2, pitch: 0 }, Side: { yaw: 0, pitch: 0 } };

// While the view moves, the smallest parts are left out to keep a frame within this time.
const FRAME_MILLISECONDS = 50;
const REST_MILLISECONDS = 150;
const TRIANGLES_PER_CALL = 500;

class Viewer {
  canvas = Object.assign(element("canvas", ""), { tabIndex: 0, ariaLabel: KEYS });
  overlay = new Overlay();
  section = new Section(this);
  scene = { colourOf: () => "#b9c2cc" };
  hollow = new Set();
  movingTriangles = 2e6;

  // Returns null, and says why in `host`, if it cannot draw.
  static async open(host, up) {
    try {
      return new Viewer(host, up, await loadNumbers());
    } catch (error) {
      host.append(element("p", "failure", error.message));
      host.ariaBusy = false;
      return null;
    }
  }

  constructor(host, up, bytes) {
    const gl = this.canvas.getContext("webgl2", { stencil: true });
    if (!gl) throw new Error(NO_WEBGL);
    Object.assign(this, { host, bytes, renderer: new Renderer(gl), unpackedLines: new Map() });
    const models = data.stage.models.map((stored) => unpackModel(bytes, stored));
    this.parts = data.stage.parts.map((part, number) => ({ ...part, number, model: models[part.model] }));
    this.drawn = this.parts.filter((part) => part.model).sort((a, b) => b.model.radius - a.model.radius);
    this.camera = new Camera(ballAround(this.drawn.map(ballOf)).radius || 1, up);
    host.prepend(this.canvas, this.overlay.drawing, this.overlay.labels, this.toolbar(), element("p", "hint", HINT));
    host.append(...this.notice());
    attachPointers(this.canvas, this);
    attachKeys(this.canvas, this);
    this.canvas.addEventListener("webglcontextlost", () => host.append(element("p", "failure", LOST_WEBGL)));
    const resize = () => `${[host.clientWidth, host.clientHeight]}` !== `${this.camera.size}` && this.redraw();
    new ResizeObserver(resize).observe(host);
    this.fit(true);
  }

  toolbar() {
    const views = Object.entries(VIEWS).map(([name, angles]) => button("", () => this.flyTo(angles), name));
    const upText = () => `${this.camera.up.toUpperCase()} up`;
    const flip = ({ target }) => {
      this.camera.up = this.camera.up === "z" ? "y" : "z";
      target.textContent = upText();
      this.redraw();
    };
    const buttons = [button("", () => this.fit(), "Fit all"), ...views, button("", flip, upText()), this.section.toggle];
    return element("div", "toolbar", element("div", "", ...buttons), this.section.bar);
  }

  notice() {
    const simplified = this.drawn.filter((part) => part.model.simplified).length;
    const missing = this.parts.length - this.drawn.length;
    const cuts = [simplified && `${counted(simplified, "part")} simplified`, missing && `${counted(missing, "part")} not drawn`];
    const text = `This view is cut down: ${cuts.filter(Boolean).join(", ")}. The check used every triangle.`;
    return simplified || missing ? [element("p", "notice", text)] : [];
  }

  // `colourOf` takes a part's number. `glass` lists see-through parts. If `solid` lists some too, the others fade.
  // `lines` are { stored, colour, pixels }; `pins` and `gap` are as in `Overlay`. A section leaves the `open` parts hollow.
  show(scene) {
    Object.assign(this, { scene, hollow: new Set(scene.open) });
    this.overlay.set(scene.pins ?? [], scene.gap);
    this.redraw();
  }

  // The section goes along, to pass through `spot`.
  flyTo(goal, instantly, spot = goal.center) {
    this.camera.flyTo(goal, instantly);
    if (spot) this.section.moveTo(spot, goal.radius ?? this.camera.radius);
    this.hasStrayed &&= !goal.center;
    this.redraw();
  }

  // Frames the parts as they look from here: their balls would leave too wide a margin.
  fit(instantly, angles, parts = this.drawn) {
    const basis = this.camera.basis(angles);
    const [low, high] = [Infinity, -Infinity].map((start) => AXES.map(() => start));
    for (const part of parts) {
      const { points, step } = part.model;
      const stride = 3 * Math.ceil((points.length * parts.length) / 3e6);
      basis.forEach((direction, axis) => {
        const [[x, y, z], middle] = [times(turnedBack(part.pose, direction), step), dot(direction, ballOf(part).center)];
        for (let at = 0; at < points.length; at += stride) {
          const along = middle + x * points[at] + y * points[at + 1] + z * points[at + 2];
          [low[axis], high[axis]] = [Math.min(low[axis], along), Math.max(high[axis], along)];
        }
      });
    }
    if (low[0] > high[0]) return;
    const size = [this.host.clientWidth || 1, this.host.clientHeight || 1];
    const radius = 0.62 * Math.max(...size.map((side, axis) => ((high[axis] - low[axis]) * Math.min(...size)) / side));
    this.flyTo({ center: turnedBack(basis.flat(), between(low, high, 0.5)), radius, ...angles }, instantly);
  }

  // The nearest view that is square to a gap and, if there is one, sees it past the two parts.
  anglesThrough(gap, numbers) {
    const [middle, along] = [between(...gap, 0.5), unit(minus(...gap))];
    const [right, , back] = this.camera.basis();
    const side = unit(cross(along, norm(cross(along, back)) > 0.01 ? back : right));
    const turns = [0, 1, -1, 2, -2, 3, -3, 4, -4, 5, -5, 6].map((step) => (step * Math.PI) / 6);
    const eyes = turns.map((turn) => plus(times(cross(side, along), Math.cos(turn)), times(side, Math.sin(turn))));
    const parts = numbers.map((number) => this.parts[number]).filter((part) => part.model);
    const isClear = (eye) => parts.every((part) => firstHit(part, middle, times(eye, -1)) > 0);
    return this.camera.anglesOf(eyes.find(isClear) ?? eyes[0]);
  }

  orbit(dx, dy) {
    // After a pan or zoom, it turns about what is in the middle. The picture does not change by that.
    if (this.hasStrayed) this.camera.center = this.pick(this.camera.size.map((side) => side / 2))?.point ?? this.camera.center;
    this.steer(false).orbit(dx, dy);
  }

  pan(dx, dy) {
    this.steer(true).pan(dx, dy);
  }

  zoom(factor, spot) {
    this.steer(this.hasStrayed || Boolean(spot)).zoom(factor, spot);
  }

  steer(hasStrayed) {
    Object.assign(this, { hasStrayed, movedAt: performance.now() });
    this.camera.flight = null;
    this.redraw();
    return this.camera;
  }

  // The nearest part under a spot; a faded one only if no other is there.
  pick(spot) {
    const [origin, direction] = [this.camera.fromScreen(spot), times(this.camera.basis()[2], -1)];
    const { faded, solid, glass } = this.layers(Infinity);
    const plane = this.section.plane(this.camera);
    const from = plane ? dot(plane.normal, minus(origin, plane.point)) / Math.abs(dot(plane.normal, direction)) : undefined;
    for (const parts of [[...solid, ...glass], faded]) {
      const hits = parts.map((part) => ({ part, along: firstHit(part, origin, direction, from) }));
      const first = hits.filter((hit) => hit.along < Infinity).sort((a, b) => a.along - b.along)[0];
      if (first) return { part: first.part, point: plus(origin, times(direction, first.along)) };
    }
  }

  nameAt(spot) {
    const hit = this.pick(spot);
    const named = hit ? [{ point: hit.point, text: hit.part.name, className: "name" }] : [];
    this.overlay.set([...named, ...(this.scene.pins ?? [])], this.scene.gap);
    this.overlay.draw(this.camera);
  }

  closeInOn(spot) {
    const hit = this.pick(spot);
    if (hit) this.flyTo({ center: hit.point, radius: this.camera.radius / 2 });
  }

  // What is in sight, from the largest part down, within a number of triangles.
  layers(room) {
    const { colourOf, lines = [] } = this.scene;
    const [solid, glass] = [new Set(this.scene.solid), new Set(this.scene.glass)];
    const { center, pixel, size } = this.camera;
    const [back, reach] = [this.camera.basis()[2], (pixel * Math.hypot(...size)) / 2];
    const isChosen = (part) => solid.size > 0 && (solid.has(part.number) || glass.has(part.number));
    const isInSight = (part) => norm(cross(minus(ballOf(part).center, center), back)) <= reach + part.model.radius;
    const fits = (part) => room > 0 && ((room -= part.model.triangles.length / 3 + TRIANGLES_PER_CALL), true);
    const layers = { faded: [], solid: [], glass: [], lines: lines.map((it) => this.unpackLines(it)) };
    for (const part of this.drawn.filter((part) => isInSight(part) && (isChosen(part) || fits(part)))) {
      const isFaded = solid.size > 0 && !isChosen(part);
      Object.assign(part, { colour: colourOf(part.number), isHollow: this.hollow.has(part.number) });
      layers[isFaded ? "faded" : glass.has(part.number) ? "glass" : "solid"].push(part);
    }
    return layers;
  }

  unpackLines({ stored, colour, pixels = 3.2 }) {
    if (!this.unpackedLines.has(stored)) this.unpackedLines.set(stored, unpackModel(this.bytes, stored));
    return { model: this.unpackedLines.get(stored), pose: UNMOVED, colour, pixels };
  }

  redraw() {
    this.host.ariaBusy = true;
    this.request ||= requestAnimationFrame((time) => this.frame(time));
  }

  frame(time) {
    const { camera, canvas, host } = this;
    this.request = 0;
    camera.size = [host.clientWidth, host.clientHeight];
    camera.advance();
    const [width, height] = camera.size.map((side) => Math.round(side * devicePixelRatio));
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    const isMoving = Boolean(camera.flight) || performance.now() - this.movedAt < REST_MILLISECONDS;
    if (isMoving && this.lastMovingFrame) {
      const factor = clamp(FRAME_MILLISECONDS / (time - this.lastMovingFrame), 0.25, 1.1);
      this.movingTriangles = clamp(this.movingTriangles * factor, 2e5, 2e7);
    }
    this.lastMovingFrame = isMoving && time;
    this.renderer.draw(camera, this.layers(isMoving ? this.movingTriangles : Infinity), this.section.plane(camera));
    this.overlay.draw(camera);
    host.ariaBusy = false;
    if (isMoving) this.redraw();
  }
}
