// Runs before the page is drawn, so that a chosen theme never flashes.
if (localStorage.theme) document.documentElement.dataset.theme = localStorage.theme;
