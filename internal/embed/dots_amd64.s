#include "textflag.h"

// ROW adds 32 products to sum. VPMADDUBSW wants one side unsigned, so the vector's
// magnitudes (Y5) meet the row's values under the vector's signs (Y4).
#define ROW(values, scratch, sum) \
	VMOVDQU    values, scratch       \
	VPSIGNB    Y4, scratch, scratch  \
	VPMADDUBSW scratch, Y5, scratch  \
	VPMADDWD   Y15, scratch, scratch \
	VPADDD     scratch, sum, sum

// func dotsAVX2(dst *int32, rows, vector *int8, count, width int)
TEXT ·dotsAVX2(SB), NOSPLIT, $0-40
	MOVQ dst+0(FP), DI
	MOVQ rows+8(FP), SI
	MOVQ count+24(FP), CX
	MOVQ width+32(FP), DX
	LEAQ (DX)(DX*2), R8

	// Sixteen ones, to add neighbouring products.
	VPCMPEQW Y15, Y15, Y15
	VPSRLW   $15, Y15, Y15

fourRows:
	MOVQ  vector+16(FP), AX
	MOVQ  DX, BX
	VPXOR Y0, Y0, Y0
	VPXOR Y1, Y1, Y1
	VPXOR Y2, Y2, Y2
	VPXOR Y3, Y3, Y3

columns:
	VMOVDQU (AX), Y4
	VPABSB  Y4, Y5
	ROW((SI), Y6, Y0)
	ROW((SI)(DX*1), Y7, Y1)
	ROW((SI)(DX*2), Y8, Y2)
	ROW((SI)(R8*1), Y9, Y3)
	ADDQ    $32, AX
	ADDQ    $32, SI
	SUBQ    $32, BX
	JNZ     columns

	VPHADDD      Y1, Y0, Y0
	VPHADDD      Y3, Y2, Y2
	VPHADDD      Y2, Y0, Y0
	VEXTRACTI128 $1, Y0, X1
	VPADDD       X1, X0, X0
	VMOVDQU      X0, (DI)
	ADDQ         $16, DI
	ADDQ         R8, SI
	SUBQ         $4, CX
	JNZ          fourRows

	VZEROUPPER
	RET
