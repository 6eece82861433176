// The parts of a ray-tracing state object that a library can declare.

/// How the state object may be combined with others.
struct [[subobject]] StateObjectConfig { uint Flags; };

/// The root signature of every shader.
struct [[subobject]] GlobalRootSignature { string Signature; };

/// The root signature of a shader's record.
struct [[subobject]] LocalRootSignature { string Signature; };

/// Applies a subobject to the shaders of a list, separated by semicolons.
struct [[subobject]] SubobjectToExportsAssociation { string SubobjectName; string Exports; };

/// The most bytes of payload and of hit attributes.
struct [[subobject]] RaytracingShaderConfig { uint MaxPayloadSize; uint MaxAttributeSize; };

/// How deep `TraceRay` may nest.
struct [[subobject]] RaytracingPipelineConfig { uint MaxTraceRecursionDepth; };

/// How deep `TraceRay` may nest, and flags for every ray.
struct [[subobject]] RaytracingPipelineConfig1 { uint MaxTraceRecursionDepth; uint Flags; };

/// The shaders that run when a ray hits a triangle.
struct [[subobject]] TriangleHitGroup { string AnyHit; string ClosestHit; };

/// The shaders that run when a ray meets a box.
struct [[subobject]] ProceduralPrimitiveHitGroup { string AnyHit; string ClosestHit; string Intersection; };
