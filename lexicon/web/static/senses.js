// Draws the graph of a word's senses. A click on a collocate leads to its sense.

const space = document.getElementById("space");
const { data, layout } = JSON.parse(space.dataset.figure);
// The sections beside the graph are its legend.
const blended = { ...layout, showlegend: false, paper_bgcolor: "rgba(0,0,0,0)", font: { color: "#8a8f94" } };
let pointed, pressed;

space.hidden = false;
await Plotly.newPlot(space, data, blended, { displayModeBar: false, responsive: true });
// In 3D, Plotly's own click comes only if a frame is drawn while the button is down.
space.on("plotly_hover", ({ points }) => (pointed = points[0].data.meta));
space.on("plotly_unhover", () => (pointed = null));
space.addEventListener("pointerdown", (event) => (pressed = { x: event.x, y: event.y, sense: pointed }), true);
space.addEventListener("pointerup", (event) => {
  const isDrag = Math.hypot(event.x - pressed?.x, event.y - pressed?.y) > 4;
  const sense = pressed?.sense ?? pointed;
  if (sense && !isDrag) location.hash = `sense-${sense}`;
}, true);
