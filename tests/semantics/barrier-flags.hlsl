// compile(dxil): -T vs_6_8
void main() {
    Barrier(UAV_MEMORY, DEVICE_SCOPE);
    Barrier(32, 0);                  // error: memory flags that do not exist
    Barrier(UAV_MEMORY, GROUP_SYNC); // error: needs a thread group
    Barrier(NODE_INPUT_MEMORY, 0);   // error: outside a node
    Barrier(0, DEVICE_SCOPE);        // error: no memory that groups share
}
