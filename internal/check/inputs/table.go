package inputs

import "math"

var byFunction = map[string]entry{
	// Arithmetic.
	"Add":         {hard: hardSum},
	"AddRounded":  {hard: hardSum},
	"AddScalar":   {hard: hardSum},
	"Sub":         {hard: hardSum},
	"SubRounded":  {hard: hardSum},
	"Dim":         {hard: hardSum},
	"Mul":         {hard: hardProduct},
	"MulRounded":  {hard: hardProduct},
	"MulScalar":   {hard: hardProduct},
	"Div":         {hard: hardQuotient},
	"DivRounded":  {hard: hardQuotient},
	"DivScalar":   {hard: hardQuotient},
	"FMA":         {hard: hardFMA},
	"FMARounded":  {hard: hardFMA},
	"FastDiv":     {around(100), hardFastDiv},
	"FastRecip":   {around(100), hardReciprocal},
	"Mod":         {dividendAndDivisor, hardRemainder},
	"Remainder":   {dividendAndDivisor, hardRemainder},
	"Remquo":      {dividendAndDivisor, hardRemainder},
	"Ldexp":       {valueAndExponent, hardScaling},
	"Scalb":       {valueAndExponent, hardScaling},
	"Ceil":        {hard: hardHalf},
	"Floor":       {hard: hardHalf},
	"Fract":       {hard: hardHalf},
	"Modf":        {hard: hardHalf},
	"Round":       {hard: hardHalf},
	"RoundToEven": {hard: hardHalf},
	"RoundToInt":  {hard: hardHalf},
	"Trunc":       {hard: hardHalf},
	"Saturate":    {typical: between(-1, 2)},
	"Clamp":       {typical: []Range{{Lo: -10, Hi: 10}, {Lo: -8, Hi: 0}, {Lo: 0, Hi: 8}}},
	"Convert":     {around(30000), hardConversion},

	// Roots and norms.
	"Sqrt":        {typical: positive},
	"SqrtRounded": {typical: positive},
	"Rsqrt":       {positive, hardRoot(2)},
	"FastRsqrt":   {positive, hardRoot(2)},
	"FastSqrt":    {positive, hardRoot(2)},
	"Cbrt":        {around(1000), hardRoot(3)},
	"Rcbrt":       {around(1000), hardRoot(3)},
	"Hypot":       {around(100), hardNorm(2)},
	"Rhypot":      {around(100), hardNorm(2)},
	"Norm3":       {around(100), hardNorm(3)},
	"Rnorm3":      {around(100), hardNorm(3)},
	"Norm4":       {around(100), hardNorm(4)},
	"Rnorm4":      {around(100), hardNorm(4)},

	// Exponentials, logarithms and powers.
	"Exp":       {around(80), hardExp(math.Log2E)},
	"FastExp":   {around(80), hardExp(math.Log2E)},
	"Exp2":      {around(120), hardExp(1)},
	"FastExp2":  {around(120), hardExp(1)},
	"Exp10":     {around(35), hardExp(math.Ln10 / math.Ln2)},
	"FastExp10": {around(35), hardExp(math.Ln10 / math.Ln2)},
	"Expm1":     {hard: hardNearOrFar},
	"Log":       {positive, hardLogarithm},
	"Log2":      {positive, hardLogarithm},
	"FastLog":   {positive, hardLogarithm},
	"FastLog2":  {positive, hardLogarithm},
	"Log10":     {positive, hardLog10},
	"FastLog10": {positive, hardLog10},
	"Log1p":     {between(-0.9, 10), hardLog1p},
	"Pow":       {baseAndExponent, hardPower},
	"PowScalar": {baseAndExponent, hardPower},
	"Powr":      {baseAndExponent, hardPower},
	"FastPow":   {baseAndExponent, hardPower},
	"Pown":      {baseAndExponent, hardPown},
	"Rootn":     {radicandAndDegree, hardRootn},

	// Activations.
	"Sigmoid":  {hard: hardActivation},
	"SiLU":     {hard: hardActivation},
	"Softplus": {hard: hardActivation},
	"GELU":     {around(6), hardGELU},

	// Functions that end in a logarithm.
	"Logit":      {between(0, 1), hardLogit},
	"Xlogy":      {[]Range{{Lo: -10, Hi: 10}, positive[0]}, hardXlogy},
	"LogAddExp":  {around(20), hardLogAddExp},
	"LogNormCDF": {around(6), hardLogNormCDF},
	"Digamma":    {between(0.01, 50), hardDigamma},

	// Hyperbolic functions.
	"Sinh":     {hard: hardNearOrFar},
	"Cosh":     {hard: hardNearOrFar},
	"Tanh":     {around(5), hardSaturating(-6, 5)},
	"FastTanh": {around(5), hardSaturating(-6, 5)},
	"Asinh":    {hard: hardAsinh},
	"Acosh":    {between(1, 100), hardAcosh},
	"Atanh":    {around(0.99), hardAtanh},

	// Trigonometric functions.
	"Sin":        {around(100), hardAngle},
	"Cos":        {around(100), hardAngle},
	"Sincos":     {around(100), hardAngle},
	"Tan":        {around(100), hardAngle},
	"FastSin":    {around(100), hardAngle},
	"FastCos":    {around(100), hardAngle},
	"FastSincos": {around(100), hardAngle},
	"FastTan":    {around(100), hardAngle},
	"SinPi":      {around(30), hardHalfTurns},
	"CosPi":      {around(30), hardHalfTurns},
	"SincosPi":   {around(30), hardHalfTurns},
	"TanPi":      {around(30), hardHalfTurns},
	"Asin":       {around(1), hardSine},
	"Acos":       {around(1), hardSine},
	"AsinPi":     {around(1), hardSine},
	"AcosPi":     {around(1), hardSine},
	"Atan":       {hard: hardTangent},
	"AtanPi":     {hard: hardTangent},
	"Atan2":      {hard: hardPoint},
	"Atan2Pi":    {hard: hardPoint},

	// Special functions.
	"Erf":        {around(4), hardSaturating(-7, 3)},
	"Erfc":       {between(-4, 8), hardErfc},
	"Erfcx":      {between(-5, 25), hardErfcx},
	"NormCDF":    {around(6), hardNormCDF},
	"Erfinv":     {around(1), hardErfinv},
	"Erfcinv":    {between(0, 2), hardErfcinv},
	"NormCDFInv": {between(0, 1), hardNormCDFInv},
	"Gamma":      {between(0.01, 34), hardGamma},
	"Lgamma":     {between(0.01, 50), hardLgamma},
	"LgammaSign": {between(0.01, 50), hardLgamma},
	"J0":         {around(50), hardBessel(math.J0, 0.75)},
	"J1":         {around(50), hardBessel(math.J1, 1.25)},
	"Y0":         {between(0.01, 50), hardBessel(math.Y0, 0.25)},
	"Y1":         {between(0.01, 50), hardBessel(math.Y1, 0.75)},
	"I0":         {around(50), hardBesselI},
	"I1":         {around(50), hardBesselI},

	// The kernel that tries each operation.

	// Complex functions.
	"CMul":   {hard: hardCMul},
	"CDiv":   {hard: hardCDiv},
	"CAbs":   {hard: hardComplex},
	"CArg":   {hard: hardComplex},
	"CLog":   {hard: hardComplex},
	"CSqrt":  {hard: hardComplex},
	"CPow":   {complexBaseAndExponent, hardCPow},
	"CExp":   {hard: hardExponentAndAngle},
	"CSinh":  {hard: hardExponentAndAngle},
	"CCosh":  {hard: hardExponentAndAngle},
	"CTanh":  {hard: hardExponentAndAngle},
	"CSin":   {hard: exchanged(hardExponentAndAngle)},
	"CCos":   {hard: exchanged(hardExponentAndAngle)},
	"CTan":   {hard: exchanged(hardExponentAndAngle)},
	"CAsin":  {around(2), hardComplex},
	"CAcos":  {around(2), hardComplex},
	"CAcosh": {around(2), hardComplex},
	"CAtanh": {around(2), hardComplex},
	"CAsinh": {around(2), exchanged(hardComplex)},
	"CAtan":  {around(2), exchanged(hardComplex)},
}

var (
	positive               = []Range{{Lo: 1e-6, Hi: 1e6, Log: true}}
	dividendAndDivisor     = []Range{{Lo: -1000, Hi: 1000}, {Lo: 0.1, Hi: 10}}
	valueAndExponent       = []Range{{Lo: -10, Hi: 10}, {Lo: -30, Hi: 30}}
	baseAndExponent        = []Range{{Lo: 0.01, Hi: 100}, {Lo: -10, Hi: 10}}
	complexBaseAndExponent = []Range{{Lo: -10, Hi: 10}, {Lo: -4, Hi: 4}}
	radicandAndDegree      = []Range{positive[0], {Lo: 2, Hi: 20}}
)

func between(lo, hi float64) []Range { return []Range{{Lo: lo, Hi: hi}} }

// around returns the numbers within a radius of zero.
func around(radius float64) []Range { return between(-radius, radius) }
