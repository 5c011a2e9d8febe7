/** Between a kept image's pixels and those of the user's picture, for drawing and pointing. */
import type { Affine, Point } from "./store/schema";

const matrixOf = ([[a, c, e], [b, d, f]]: Affine) => new DOMMatrix([a, b, c, d, e, f]);

const through =
  (matrix: DOMMatrix) =>
  ([x, y]: Point): Point => {
    const point = matrix.transformPoint({ x, y });
    return [point.x, point.y];
  };

export const toPicture = (affine: Affine) => through(matrixOf(affine));
export const toImage = (affine: Affine) => through(matrixOf(affine).inverse());
