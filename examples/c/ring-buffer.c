// A queue of bytes in a fixed array. The contracts speak of the queue, whose i-th item is `item(r, i)`, and not of the array.

#include <assert.h>
#include <stdbool.h>
#include <stdint.h>

#define CAPACITY 16

struct ring {
  uint8_t data[CAPACITY];
  unsigned head, count;
};

/*@ predicate is_ring(struct ring *r) = r->head < CAPACITY && r->count <= CAPACITY;

    logic integer item(struct ring *r, integer i) = r->data[r->head + i < CAPACITY ? r->head + i : r->head + i - CAPACITY];
*/

/*@ requires \valid(r);
    assigns r->head, r->count;
    ensures is_ring(r) && r->count == 0;
*/
void ring_init(struct ring *r) {
  r->head = r->count = 0;
}

/*@ requires \valid(r) && is_ring(r);
    assigns r->data[0 .. CAPACITY - 1], r->count;
    ensures is_ring(r) && (\result <==> \old(r->count) < CAPACITY);
    ensures r->count == \old(r->count) + (\result ? 1 : 0);
    ensures \result ==> item(r, \old(r->count)) == byte;
    ensures \forall integer i; 0 <= i < \old(r->count) ==> item(r, i) == \old(item(r, i));
*/
bool ring_push(struct ring *r, uint8_t byte) {
  if (r->count == CAPACITY) return false;
  r->data[(r->head + r->count) % CAPACITY] = byte;
  r->count++;
  return true;
}

/*@ requires \valid(r) && is_ring(r) && r->count > 0;
    assigns r->head, r->count;
    ensures is_ring(r) && r->count == \old(r->count) - 1;
    ensures \result == \old(item(r, 0));
    ensures \forall integer i; 0 <= i < r->count ==> item(r, i) == \old(item(r, i + 1));
*/
uint8_t ring_pop(struct ring *r) {
  uint8_t byte = r->data[r->head];
  r->head = (r->head + 1) % CAPACITY;
  r->count--;
  return byte;
}

int main(void) {
  struct ring r;
  ring_init(&r);
  ring_push(&r, 7);
  uint8_t byte = ring_pop(&r);
  assert(byte == 7 && r.count == 0);
  return 0;
}
