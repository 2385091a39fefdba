// Moves the picture: drag to pan, and scroll or pinch to zoom.

const SCALES = [0.2, 6];
const DRAG_DISTANCE = 6; // pixels; a pointer that moves less is still a click

let camera = { x: 0, y: 0, scale: 1 };

function moveCamera(moved) {
  camera = moved;
  byId("scene").setAttribute("transform", `translate(${camera.x},${camera.y})scale(${camera.scale})`);
}

// What was under the point `from` comes under `to`.
function zoomBy(factor, from, to = from) {
  const scale = Math.max(SCALES[0], Math.min(SCALES[1], camera.scale * factor));
  const along = (axis) => to[axis] - ((from[axis] - camera[axis]) * scale) / camera.scale;
  moveCamera({ x: along("x"), y: along("y"), scale });
}

function enableZoom(picture) {
  const pointers = new Map();
  let hasDragged = false;
  const pointOf = (event) => {
    const { left, top } = picture.getBoundingClientRect();
    return { x: event.clientX - left, y: event.clientY - top };
  };
  const distance = (a, b) => Math.hypot(a.x - b.x, a.y - b.y);
  const grip = () => {
    const [a, b = a] = pointers.values();
    return { x: (a.x + b.x) / 2, y: (a.y + b.y) / 2, span: distance(a, b) || 1 };
  };
  picture.addEventListener("pointerdown", (event) => {
    if (event.button) return;
    hasDragged = pointers.size > 0;
    pointers.set(event.pointerId, pointOf(event));
  });
  addEventListener("pointermove", (event) => {
    if (!pointers.has(event.pointerId)) return;
    hasDragged ||= distance(pointers.get(event.pointerId), pointOf(event)) >= DRAG_DISTANCE;
    if (!hasDragged) return;
    const before = grip();
    pointers.set(event.pointerId, pointOf(event));
    zoomBy(grip().span / before.span, before, grip());
  });
  for (const end of ["pointerup", "pointercancel"]) addEventListener(end, (event) => pointers.delete(event.pointerId));
  picture.addEventListener("click", (event) => hasDragged && event.detail && event.preventDefault());
  picture.addEventListener("dragstart", (event) => event.preventDefault());
  picture.addEventListener("wheel", (event) => {
    event.preventDefault();
    const perUnit = event.deltaMode ? 0.05 : event.ctrlKey ? 0.02 : 0.002; // lines, a pinch on a trackpad, or pixels
    zoomBy(2 ** (-event.deltaY * perUnit), pointOf(event));
  }, { passive: false });
}
