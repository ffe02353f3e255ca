// Unpacks what `numbers.rs` packed. A model's points are in steps of its own grid.

async function loadNumbers() {
  const text = atob(byId("numbers").textContent);
  const packed = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) packed[at] = text.charCodeAt(at);
  const stream = new Response(packed).body.pipeThrough(new DecompressionStream("deflate"));
  return new Uint8Array(await new Response(stream).arrayBuffer());
}

function unpack(bytes, [start, rows], width, ArrayType) {
  const values = new ArrayType(rows * width);
  for (let index = 0, at = start; index < values.length; index++) {
    let zigzag = 0;
    for (let shift = 0, more = true; more; shift += 7) {
      zigzag |= (bytes[at] & 127) << shift;
      more = bytes[at++] > 127;
    }
    values[index] = ((zigzag >>> 1) ^ -(zigzag & 1)) + (index < width ? 0 : values[index - width]);
  }
  return values;
}

// Takes a mesh or a set of lines.
const unpackModel = (bytes, stored) => ({
  ...stored,
  step: stored.radius / data.stage.steps,
  points: unpack(bytes, stored.points, 3, Float32Array),
  triangles: stored.triangles && unpack(bytes, stored.triangles, 3, Uint32Array),
  edges: stored.edges && unpack(bytes, stored.edges, 2, Uint32Array),
});

const ballOf = ({ pose, model }) => ({ center: placed(pose, model.center), radius: model.radius });

// How far along a whole line it first meets a part past `from`, or Infinity.
function firstHit(part, origin, direction, from = -Infinity) {
  const { points, triangles, step, radius } = part.model;
  const offset = minus(origin, ballOf(part).center);
  if (norm(cross(offset, direction)) > radius) return Infinity;
  const [start, along] = [times(turnedBack(part.pose, offset), 1 / step), turnedBack(part.pose, direction)];
  const corner = (at) => AXES.map((axis) => points[3 * triangles[at] + axis] - start[axis]);
  let first = Infinity;
  for (let at = 0; at < triangles.length; at += 3) {
    const [a, b, c] = [corner(at), corner(at + 1), corner(at + 2)];
    const [u, v, w] = [dot(along, cross(b, c)), dot(along, cross(c, a)), dot(along, cross(a, b))];
    if (u * v < 0 || v * w < 0 || w * u < 0 || u + v + w === 0) continue;
    const hit = (u * dot(a, along) + v * dot(b, along) + w * dot(c, along)) / (u + v + w);
    if (hit * step > from) first = Math.min(first, hit);
  }
  return first * step;
}
