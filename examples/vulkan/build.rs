fn main() {
    hlslc_build::cargo::build("shaders");
}
