// compile: -T vs_6_0 -Wno-return-type
// fails: the entry point 'main' is not defined
float other() {}
