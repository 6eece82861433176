// compile: -T lib_6_3
template <typename T = Box> struct Box {};
static Box<> box; // error: templates are nested more than 256 deep
