// ../string-copy.c with a bug: the zero at the end is not copied.

/*@ requires \valid_read(s1 + (0 .. n - 1)) && \valid(s2 + (0 .. n - 1));
    requires \separated(s1 + (0 .. n - 1), s2 + (0 .. n - 1));
    requires 0 <= length < n && s1[length] == 0;
    requires \forall integer k; 0 <= k < length ==> s1[k] != 0;
    //:: error(postcondition.violated:assertion.false)
    ensures \forall integer k; 0 <= k <= length ==> s2[k] == s1[k];
*/
void string_copy(const char s1[], char s2[], int length, int n) {
  int i = 0;
  while (s1[i] != 0) {
    s2[i] = s1[i];
    i++;
  }
}
