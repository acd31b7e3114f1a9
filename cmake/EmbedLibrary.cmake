# Writes the C source OUTPUT, which has the assembler take in the file LIBRARY. The hash makes the
# source change with that file, which a compiler cache would not notice.
file(SHA256 ${LIBRARY} hash)
file(WRITE ${OUTPUT} "const char clgaugeLibraryHash[] = \"${hash}\";
__asm__(\".pushsection .rodata\\n\"
        \".globl clgaugeLibraryStart, clgaugeLibraryEnd\\n\"
        \"clgaugeLibraryStart: .incbin \\\"${LIBRARY}\\\"\\n\"
        \"clgaugeLibraryEnd: .popsection\");
")
