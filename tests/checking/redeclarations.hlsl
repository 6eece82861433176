// compile: -T lib_6_3
enum Axis { X };
enum Axis { Y }; // error: redefinition of 'Axis'
enum Open;       // error: an enum without enumerators must name its underlying type

struct Light {
    float range();
    float range(); // error: redefinition of 'range'
};

int offset(int by = 1);
int offset(int by = 2) { return by; } // error: this parameter has a default argument already

template <typename T, typename T> struct Twice; // error: redefinition of 'T'
template <float Scale> struct Scaled;           // error: a template's parameter must have an integer type

enum class Side { Left, Right };
enum class Mode { Plain };

int statements(int n, Side side) {
    for (int i = 0; i < n; ++i) { int i = 2; } // error: redefinition of 'i'
    if (int half_n = n / 2) { int half_n = 1; } // error: redefinition of 'half_n'
    switch (n) {
    case 0: { int braced = 1; } int bare;
    case 1: int given = 1;
    case 2: break; // error: this label jumps over the initialiser of a variable
    }
    switch (side) {
    case Side::Left: break;
    case 1: break;           // error: cannot implicitly convert from 'literal int' to 'Side'
    case Mode::Plain: break; // error: cannot implicitly convert from 'Mode' to 'Side'
    }
    int cells[Side::Right];  // error: an array's length must have an integer type, not 'Side'
    return cells[side];      // error: an index must be a scalar, not 'Side'
}
