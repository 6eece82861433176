// compile(dxil): -T cs_6_0
RWStructuredBuffer<uint> Stack;

[numthreads(1, 1, 1)]
void main() {
    Stack[Stack.IncrementCounter()] = 1;
    Stack[0] = Stack.DecrementCounter(); // error: cannot both increment and decrement a buffer's counter
}
