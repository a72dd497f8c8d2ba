// Classes are found by their packages, and a call means only an overload that it has access to.
package shop;

import static shop.stock.Shelf.ROWS;

import shop.stock.*;

class Till {
  static void total() {
    int chosen = Shelf.pick(ROWS);
    assert chosen == 1 && shop.stock.Shelf.ROWS == 4;
    Object own = new Shelf.Integer();
    assert !(own instanceof Integer);
    //:: error(assert.failed:assertion.false)
    assert chosen == 2;
  }
}
