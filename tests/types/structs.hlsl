// run: -T cs_6_0
#include "put.hlsli"

struct Shape {
    int id;
    int describe() { return id * 10; }
};

struct Square : Shape {
    int side;
    int area() { return side * side; }
    void grow(int by) { this.side += by; }
};

int id_of(Shape shape) { return shape.id; }

struct Record {
    int count;
    float2 range;
    int tags[2];
};

struct Complex {
    float re, im;
    Complex operator+(Complex other) {
        Complex sum = {re + other.re, im + other.im};
        return sum;
    }
    Complex operator*(Complex other) {
        Complex product = {re * other.re - im * other.im, re * other.im + im * other.re};
        return product;
    }
    float operator[](int part) { return part == 0 ? re : im; }
    float operator()(float weight) { return re * weight + im; }
};

[numthreads(1, 1, 1)]
void main() {
    Square square;
    square.id = hide(3);
    square.side = 4;
    square.grow(1);
    put(square.describe()); put(square.area());  // expect: 30 25
    put(id_of(square)); put(((Shape)square).id); // expect: 3 3

    // Braces and casts both see a flat list of scalars.
    Record record = {hide(1), float2(2, 3), {4, 5.5}};
    put(record.count); put(record.range); put(record.tags[1]); // expect: 1 2.0 3.0 5
    Record copy = record;
    copy.tags[hide(0)] = 9;
    put(record.tags[0]); put(copy.tags[0]); // expect: 4 9
    float flat[5] = (float[5])copy;
    put(flat[hide(3)]);           // expect: 9.0
    put(((Record)hide(7)).range); // expect: 7.0 7.0

    Complex i = {0, hide(1.0f)};
    Complex z = i * i + i;
    put(z[0]); put(z[1]); put(z(10)); // expect: f32 -1 1 -9
}
