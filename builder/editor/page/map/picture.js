// The picture under a board. Our own art is drawn again after an edit, and until then the old one is shown.

import { store } from "../store.js";

const SMALLEST = 700;
const shown = new Map();
const loading = new Set();

/** What there is to show of a board now. `loaded` is called when a newer picture has come. */
export function pictureOf(board, loaded) {
  const wanted = board.picture;
  if (wanted && shown.get(board.id)?.address !== wanted.address && !loading.has(board.id)) load(board, loaded);
  return wanted && shown.get(board.id);
}

async function load(board, loaded) {
  loading.add(board.id);
  const picture = { ...board.picture, data: board.data, levels: [] };
  try {
    picture.levels.push(await createImageBitmap(await (await fetch(picture.address)).blob()));
    // Halves, quarters and so on, since shrinking a large picture for every frame is slow and grainy.
    for (let last = picture.levels[0]; last.width > SMALLEST; picture.levels.push(last)) {
      const [resizeWidth, resizeHeight] = [Math.ceil(last.width / 2), Math.ceil(last.height / 2)];
      last = await createImageBitmap(last, { resizeWidth, resizeHeight, resizeQuality: "medium" });
    }
  } catch {
    // The board is then shown in flat colours.
  }
  shown.get(board.id)?.levels.forEach((level) => level.close());
  shown.set(board.id, picture);
  loading.delete(board.id);
  loaded();
}

/** What a picture of the game as it is now would show, to tell later what it lacks. */
export function snapshot() {
  const { sites, lines } = store.game;
  return {
    terrain: new Map([...sites].map(([id, site]) => [id, site.terrain.join()])),
    lines: new Map([...lines].map(([id, there]) => [id, new Set(there.keys())])),
  };
}

export function drawPicture(context, board, { levels, matrix, size, artwork }, pixelsPerHex) {
  const [width, height] = size ?? [levels[0].width, levels[0].height];
  const needed = width * Math.hypot(matrix[0], matrix[1]) * pixelsPerHex;
  context.save();
  if (artwork && board.field) {
    // Boxes and tracks are laid out beside the hexes, wherever the artist has put them.
    context.beginPath();
    context.rect(-0.4, -0.4, board.field[0] + 0.8, board.field[1] + 0.8);
    context.clip();
  }
  context.transform(...matrix);
  context.drawImage(levels.findLast((level) => level.width >= needed * 0.8) ?? levels[0], 0, 0, width, height);
  context.restore();
}
