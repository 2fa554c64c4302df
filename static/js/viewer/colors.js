// Turns a tile's greys into colours.

/** Each has colours that are evenly spaced from silence to the loudest, and never turn back in lightness. */
export const COLOR_MAPS = {
  ember: {
    title: "Ember",
    stops: [[6, 8, 20], [38, 22, 84], [112, 32, 122], [190, 56, 102], [243, 114, 60], [252, 190, 70], [255, 252, 214]],
  },
  sea: {
    title: "Sea",
    stops: [[8, 10, 36], [46, 62, 128], [36, 128, 142], [62, 186, 118], [190, 224, 60], [255, 250, 190]],
  },
  grey: { title: "White on black", stops: [[0, 0, 0], [255, 255, 255]] },
  paper: { title: "Black on white", stops: [[255, 255, 255], [0, 0, 0]] },
};

/** Goes under light lines, so that they show on any of the maps. */
export const HALO = "rgb(6 8 20 / 70%)";

/** A pixel for each of the 256 greys. `contrast`, from 0 to 1, narrows the range that is shown. */
export function palette({ noise_grey, db_per_grey }, stops, contrast) {
  const rangeDb = 80 * 0.25 ** contrast;
  const bytes = new Uint8ClampedArray(256 * 4);
  for (let grey = 0; grey < 256; grey++) {
    const share = Math.min(Math.max(((grey - noise_grey) * db_per_grey) / rangeDb, 0), 1);
    const position = share * (stops.length - 1);
    const below = stops[Math.floor(position)];
    const above = stops[Math.ceil(position)];
    bytes.set([...below.map((part, i) => part + (above[i] - part) * (position % 1)), 255], grey * 4);
  }
  return new Uint32Array(bytes.buffer);
}

/** A canvas of a tile, whose greys come column by column with the lowest frequency first. */
export function colorize(greys, bins, pixelOfGrey) {
  const columns = greys.length / bins;
  const image = new ImageData(columns, bins);
  const pixels = new Uint32Array(image.data.buffer);
  for (let row = 0, at = 0; row < bins; row++) {
    for (let from = bins - 1 - row; from < greys.length; from += bins) {
      pixels[at++] = pixelOfGrey[greys[from]];
    }
  }
  const canvas = new OffscreenCanvas(columns, bins);
  canvas.getContext("2d").putImageData(image, 0, 0);
  return canvas;
}

/** Black or white, whichever reads better on a colour such as "#1f77b4". */
export function inkOn(color) {
  const [red, green, blue] = [1, 3, 5].map((at) => parseInt(color.slice(at, at + 2), 16));
  return 0.3 * red + 0.59 * green + 0.11 * blue > 125 ? "#000" : "#fff";
}
