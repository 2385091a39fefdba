/**
 * @template T
 * @typedef {Object} Range
 * @property {T} low
 * @property {function(T): boolean} holds
 */

/** @param {number} value @returns {number} */
exports.round = (value) => Math.round(value * 100) / 100;

/** @param {Range<number>} range */
module.exports.clamp = function (range, [first, ...others] = []) {
  return range.holds(first) ? exports.round(first) : others.length;
};
