"""The player: plotly figures on one timeline, painted in the browser. The JavaScript is in js/."""
