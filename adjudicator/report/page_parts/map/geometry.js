// Where places and pieces lie on a board, in its pixels.

/**
 * @param {Place} place
 * @param {Board} board
 * @returns {Point[][]}
 */
export function ringsOf(place, board, share = 1) {
  if (place.rings) return place.rings;
  const radius = (board.hex / Math.sqrt(3)) * share;
  const angles = [0, 1, 2, 3, 4, 5].map((corner) => (Math.PI / 3) * (corner + (board.pointy ? 0.5 : 0)));
  return [angles.map((angle) => [place.x + radius * Math.cos(angle), place.y + radius * Math.sin(angle)])];
}

/**
 * @param {Place} place
 * @param {Board} board
 * @param {Point} point
 */
export function holds(place, board, [x, y]) {
  if (!place.rings && Math.hypot(place.x - x, place.y - y) > board.hex) return false;
  return ringsOf(place, board, 1.01).some((ring) => {
    const crossed = ring.filter(([x1, y1], index) => {
      const [x2, y2] = ring[(index + 1) % ring.length];
      return y1 > y !== y2 > y && x < x1 + ((y - y1) * (x2 - x1)) / (y2 - y1);
    });
    return crossed.length % 2 === 1;
  });
}

/**
 * @param {Place[]} places
 * @param {Board} board
 * @param {number} margin In hexes.
 */
export function boxAround(places, board, margin) {
  const box = { left: Infinity, top: Infinity, right: -Infinity, bottom: -Infinity };
  for (const { x, y, room } of places) {
    const [across, down] = [Math.max(margin * board.hex, room / 2), margin * board.hex];
    box.left = Math.min(box.left, x - across);
    box.right = Math.max(box.right, x + across);
    box.top = Math.min(box.top, y - down);
    box.bottom = Math.max(box.bottom, y + down);
  }
  return box;
}

/**
 * The middle of one of a place's pieces. In a hex they make a stack, and in a box they spread out.
 * @param {Place} place
 * @param {Board} board
 * @param {number} index
 * @param {number} count
 * @returns {Point}
 */
export function standing({ x, y, room }, board, index, count) {
  const size = board.counter;
  if (room <= board.hex) {
    const shift = (index - (count - 1) / 2) * Math.min(size / 9, size / 3 / count);
    return [x + shift, y - shift];
  }
  const across = Math.min(count, Math.max(Math.floor(room / size / 1.1), Math.ceil(count / 2)));
  const pitch = Math.min(size * 1.1, (room - size * 1.2) / Math.max(across - 1, 1));
  const row = Math.floor(index / across) - (count > across ? 0.5 : 0);
  return [x + ((index % across) - (across - 1) / 2) * pitch, y + row * size * 1.05];
}
