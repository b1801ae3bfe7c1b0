// Draws the graph of a word's senses. A click on a collocate leads to its sense.

const space = document.getElementById("space");
const { data, layout } = JSON.parse(space.dataset.figure);
// The sections beside the graph are its legend.
const blended = { ...layout, showlegend: false, paper_bgcolor: "rgba(0,0,0,0)", font: { color: "#8a8f94" } };

space.hidden = false;
await Plotly.newPlot(space, data, blended, { displayModeBar: false, responsive: true });
space.on("plotly_click", ({ points }) => {
  document.getElementById(`sense-${points[0].data.meta}`)?.scrollIntoView({ behavior: "smooth" });
});
