const { inherits } = require("util");
const { clamp: limit } = require("./numbers");

function Surface() {
  /** @type {Array.<import("../src/shapes").Figure>} */
  this.figures = [];
}

Surface.prototype.add = function (figure) {
  this.figures.push(figure);
  return this;
};

function Canvas() {
  Surface.call(this);
}

inherits(Canvas, Surface);

Object.assign(Canvas.prototype, {
  total() {
    var sum = 0;
    for (var index in this.figures) sum += limit(this.figures[index].area());
    return sum;
  },
});

module.exports = Canvas;
