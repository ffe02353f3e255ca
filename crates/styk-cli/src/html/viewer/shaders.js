// `view` takes a model's points to the camera's frame, in units of its radius and about its centre. It is
// formed in double precision, so a scene far from the origin does not shake. `lens` takes that to clip space.
// What is in front of the plane `section`, in the same frame, is cut away.

const VERTEX_START = `#version 300 es
uniform mat4x3 view;
uniform vec4 lens;
uniform float lift;
out vec3 seen;
vec4 project(vec3 point) {
  seen = view * vec4(point, 1);
  return vec4(seen.xy * lens.xy, (lens.w - seen.z - lift) * lens.z, 1);
}`;

const FRAGMENT_START = `#version 300 es
precision highp float;
uniform vec4 colour;
uniform float fade;
uniform vec4 section;
in vec3 seen;
out vec4 painted;
void fill(vec3 lit) { painted = vec4(mix(lit, vec3(1), fade), 1) * colour.a; }
void paint(vec3 lit) {
  if (dot(section.xyz, seen) > section.w) discard;
  fill(lit);
}`;

const PLAIN_VERTEX = `
layout(location = 0) in vec3 point;
void main() { gl_Position = project(point); }`;

const PLAIN_FRAGMENT = `
void main() { paint(colour.rgb); }`;

// The normal comes from the depth, so the facets that were checked show, and winding does not matter.
const LIT_FRAGMENT = `
void main() {
  vec3 normal = normalize(vec3(-dFdx(seen.z) / dFdx(seen.x), -dFdy(seen.z) / dFdy(seen.y), 1));
  float key = max(dot(normal, vec3(-0.36, 0.72, 0.59)), 0.0);
  float shine = pow(max(dot(normal, vec3(-0.2, 0.4, 0.894)), 0.0), 40.0);
  paint(colour.rgb * (0.52 + 0.28 * normal.z + 0.34 * key) + 0.08 * shine);
}`;

// Each segment is an instance of a rectangle, since browsers draw lines only one pixel wide.
const THICK_VERTEX = `
uniform float halfWidth;
layout(location = 0) in vec3 start;
layout(location = 1) in vec3 end;
void main() {
  vec2 side = vec2(gl_VertexID / 2, gl_VertexID % 2) * 2.0 - 1.0;
  vec2 along = normalize((view * vec4(end - start, 0)).xy + vec2(1e-12, 0));
  gl_Position = project(side.x < 0.0 ? start : end);
  gl_Position.xy += (0.5 * side.x * along + side.y * vec2(-along.y, along.x)) * halfWidth * lens.xy;
}`;

// A square over a part's ball, of which the stencil leaves the cut face.
const CAP_VERTEX = `
uniform float halfWidth;
void main() {
  vec2 side = vec2(gl_VertexID / 2, gl_VertexID % 2) * 2.0 - 1.0;
  project(vec3(0));
  gl_Position = vec4(clamp((seen.xy + side * halfWidth) * lens.xy, -1.0, 1.0), 0, 1);
}`;

// Lines at right angles to `hatch`, whose length is their number to a pixel.
const CAP_FRAGMENT = `
uniform vec2 hatch;
void main() { fill(colour.rgb * (fract(dot(gl_FragCoord.xy, hatch)) > 0.82 ? 0.72 : 1.0)); }`;

function linkProgram(gl, vertex, fragment) {
  const program = gl.createProgram();
  const sources = [[gl.VERTEX_SHADER, VERTEX_START + vertex], [gl.FRAGMENT_SHADER, FRAGMENT_START + fragment]];
  for (const [type, source] of sources) {
    const shader = gl.createShader(type);
    gl.shaderSource(shader, source);
    gl.compileShader(shader);
    gl.attachShader(program, shader);
  }
  gl.linkProgram(program);
  if (!gl.getProgramParameter(program, gl.LINK_STATUS)) throw new Error(gl.getProgramInfoLog(program));
  const names = ["view", "lens", "lift", "colour", "fade", "halfWidth", "section", "hatch"];
  return { program, ...Object.fromEntries(names.map((name) => [name, gl.getUniformLocation(program, name)])) };
}
