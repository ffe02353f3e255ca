// Draws items, each a model with a pose and a colour such as "#2f7fe0", with WebGL 2.

const channels = (colour) => [1, 3, 5].map((at) => parseInt(colour.slice(at, at + 2), 16) / 255);

// The edges of a part that is fewer pixels in radius than this would only blacken it.
const EDGE_PIXELS = 12;

// Where a section shows two parts at once.
const OVERLAP_COLOUR = "#e0142c";

// The bits of the stencil: inside the part at hand, and inside an earlier one.
const [INSIDE, COVERED] = [1, 2];

// As in a drawing, parts differ in the slope and the spacing of their hatching.
function hatchOf(part) {
  const spacing = Math.round((8 + 3 * (part % 3)) * devicePixelRatio);
  return [1 / spacing, (part % 2 ? 1 : -1) / spacing];
}

class Renderer {
  arrays = new WeakMap();

  constructor(gl) {
    this.gl = gl;
    this.lit = linkProgram(gl, PLAIN_VERTEX, LIT_FRAGMENT);
    this.plain = linkProgram(gl, PLAIN_VERTEX, PLAIN_FRAGMENT);
    this.thick = linkProgram(gl, THICK_VERTEX, PLAIN_FRAGMENT);
    this.cap = linkProgram(gl, CAP_VERTEX, CAP_FRAGMENT);
    gl.enable(gl.DEPTH_TEST);
    gl.blendFunc(gl.ONE, gl.ONE_MINUS_SRC_ALPHA);
  }

  // `faded` lies behind all else. `glass` is see-through, and `lines` show through everything.
  // `plane` is a section's, or null.
  draw(camera, { faded, solid, glass, lines }, plane) {
    const { gl } = this;
    Object.assign(this, { camera, plane, basis: camera.basis() });
    gl.viewport(0, 0, gl.drawingBufferWidth, gl.drawingBufferHeight);
    gl.clear(gl.COLOR_BUFFER_BIT);
    this.startLayer(faded);
    this.faces(faded, { fade: 0.8 });
    gl.disable(gl.DEPTH_TEST);
    this.edges(faded, { fade: 0.78 });
    gl.enable(gl.DEPTH_TEST);
    this.edges(faded, { fade: 0.6 });
    this.caps(faded, { fade: 0.7 });
    this.startLayer([...solid, ...glass, ...lines]);
    this.faces(solid, {});
    this.edges(solid, { alpha: 0.75 });
    this.faces(glass, { alpha: 0.24, liftPixels: 0.5 });
    this.edges(glass, { alpha: 0.6 });
    this.caps([...solid, ...glass], {});
    gl.disable(gl.DEPTH_TEST);
    this.lines(lines, { alpha: 0.55, width: 0.5 });
    gl.enable(gl.DEPTH_TEST);
    this.lines(lines, { width: 1 });
  }

  // Spends the whole depth buffer on these items.
  startLayer(items) {
    const { gl, camera } = this;
    const ball = items.length ? ballAround(items.map(ballOf)) : camera;
    const middle = dot(this.basis[2], minus(ball.center, camera.center)) / camera.radius;
    const [width, height] = camera.size.map((side) => Math.min(...camera.size) / side);
    this.lens = [width, height, 1 / (1.01 * (ball.radius / camera.radius) + 0.1), middle];
    gl.depthMask(true);
    gl.clear(gl.DEPTH_BUFFER_BIT);
  }

  faces(items, look) {
    const { gl } = this;
    this.each(this.lit, items, look, ({ triangles }) => gl.drawElements(gl.TRIANGLES, triangles.length, gl.UNSIGNED_INT, 0));
  }

  edges(items, look) {
    const { gl } = this;
    const large = items.filter(({ model }) => model.radius > EDGE_PIXELS * this.camera.pixel);
    this.each(this.plain, large, { ...look, shade: 0.42, liftPixels: 2 }, ({ edges, triangles }) =>
      gl.drawElements(gl.LINES, edges.length, gl.UNSIGNED_INT, triangles.byteLength),
    );
  }

  lines(items, look) {
    const { gl } = this;
    this.each(this.thick, items, { ...look, liftPixels: 6 }, ({ points }) =>
      gl.drawArraysInstanced(gl.TRIANGLE_STRIP, 0, 4, points.length / 6),
    );
  }

  // The cut faces. A pixel is on one if an odd number of the part's triangles lie behind the plane there.
  caps(items, look) {
    const { gl, plane } = this;
    if (!plane) return;
    const isCut = (item) => !item.isHollow && Math.abs(dot(plane.normal, minus(ballOf(item).center, plane.point))) < item.model.radius;
    gl.stencilMask(INSIDE | COVERED);
    gl.clear(gl.STENCIL_BUFFER_BIT);
    gl.enable(gl.STENCIL_TEST);
    gl.disable(gl.DEPTH_TEST);
    for (const item of items.filter(isCut)) {
      gl.colorMask(false, false, false, false);
      this.flipStencil(gl.ALWAYS, 0, INSIDE);
      this.faces([item], {});
      gl.colorMask(true, true, true, true);
      this.flipStencil(gl.EQUAL, INSIDE | COVERED, INSIDE);
      this.fillCap({ ...item, colour: OVERLAP_COLOUR }, look, [0, 0]);
      this.flipStencil(gl.EQUAL, INSIDE, INSIDE | COVERED);
      this.fillCap(item, look, hatchOf(item.number));
    }
    gl.disable(gl.STENCIL_TEST);
    gl.enable(gl.DEPTH_TEST);
  }

  // From now on, drawing needs the stencil to compare so with `value`, and flips these bits of it.
  flipStencil(comparison, value, bits) {
    const { gl } = this;
    gl.stencilFunc(comparison, value, INSIDE | COVERED);
    gl.stencilOp(gl.KEEP, gl.KEEP, gl.INVERT);
    gl.stencilMask(bits);
  }

  fillCap(item, look, hatch) {
    const { gl } = this;
    this.each(this.cap, [item], look, ({ radius }) => {
      gl.uniform1f(this.cap.halfWidth, (1.01 * radius + this.camera.pixel) / this.camera.radius);
      gl.uniform2fv(this.cap.hatch, hatch);
      gl.drawArrays(gl.TRIANGLE_STRIP, 0, 4);
    });
  }

  // The plane in the camera's frame. It is a hair off its place, where a face may lie in it.
  sectionOf({ plane, camera, basis }) {
    if (!plane) return [0, 0, 0, 1];
    const offset = dot(plane.normal, minus(plane.point, camera.center)) - camera.pixel / 64;
    return [...basis.map((axis) => dot(axis, plane.normal)), offset / camera.radius];
  }

  each(shader, items, { alpha = 1, fade = 0, shade = 1, liftPixels = 0, width = 0 }, drawModel) {
    const { gl } = this;
    const pixel = this.camera.pixel / this.camera.radius;
    gl.useProgram(shader.program);
    gl.depthMask(alpha === 1);
    gl[alpha === 1 ? "disable" : "enable"](gl.BLEND);
    gl.uniform4fv(shader.lens, this.lens);
    gl.uniform4fv(shader.section, this.sectionOf(this));
    gl.uniform1f(shader.fade, fade);
    gl.uniform1f(shader.lift, liftPixels * pixel);
    for (const item of items) {
      if (width) gl.uniform1f(shader.halfWidth, (width * item.pixels * pixel) / 2);
      gl.uniformMatrix4x3fv(shader.view, false, this.viewOf(item));
      gl.uniform4f(shader.colour, ...times(channels(item.colour), shade), alpha);
      if (!this.arrays.has(item.model)) this.arrays.set(item.model, this.upload(item.model));
      gl.bindVertexArray(this.arrays.get(item.model));
      drawModel(item.model);
    }
  }

  viewOf({ pose, model }) {
    const { center, radius } = this.camera;
    const [x, y, z] = this.basis.map((axis) => times(turnedBack(pose, axis), model.step / radius));
    const offset = times(minus(placed(pose, model.center), center), 1 / radius);
    return [x[0], y[0], z[0], x[1], y[1], z[1], x[2], y[2], z[2], ...this.basis.map((axis) => dot(axis, offset))];
  }

  upload({ points, triangles, edges }) {
    const { gl } = this;
    const array = gl.createVertexArray();
    gl.bindVertexArray(array);
    gl.bindBuffer(gl.ARRAY_BUFFER, gl.createBuffer());
    gl.bufferData(gl.ARRAY_BUFFER, points, gl.STATIC_DRAW);
    for (const slot of triangles ? [0] : [0, 1]) {
      gl.enableVertexAttribArray(slot);
      gl.vertexAttribPointer(slot, 3, gl.FLOAT, false, triangles ? 12 : 24, 12 * slot);
      gl.vertexAttribDivisor(slot, triangles ? 0 : 1);
    }
    if (triangles) {
      gl.bindBuffer(gl.ELEMENT_ARRAY_BUFFER, gl.createBuffer());
      gl.bufferData(gl.ELEMENT_ARRAY_BUFFER, triangles.byteLength + edges.byteLength, gl.STATIC_DRAW);
      gl.bufferSubData(gl.ELEMENT_ARRAY_BUFFER, 0, triangles);
      gl.bufferSubData(gl.ELEMENT_ARRAY_BUFFER, triangles.byteLength, edges);
    }
    return array;
  }
}
