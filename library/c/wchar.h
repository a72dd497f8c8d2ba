// A program may include this header. Krait supports nothing that it declares.
