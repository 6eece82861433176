// compile: -T ps_6_0
#define TRACE(x) (x)
RWStructuredBuffer<uint> Counts;
uint next() { return Counts.IncrementCounter(); }

float4 main(float2 uv : UV, int mode : MODE) : SV_Target {
    if (mode = 1) uv = 0;       // warning: this condition is an assignment
    while (mode = 0) uv = 1;    // warning: this condition is an assignment
    if ((mode = 2)) uv = 2;
    switch (mode = 3) { case 3: uv = 3; }

    uv == 2;                    // warning: the result of this comparison is unused
    uv.x;                       // warning: the result of this expression is unused
    mode + 1;                   // warning: the result of this expression is unused
    saturate(uv);               // warning: the result of this expression is unused

    (void)mode;
    TRACE(mode);
    next();
    mode > 0 && next() > 0;
    modf(uv, uv);
    WaveActiveSum(mode);
    return uv.xyxy;
}
