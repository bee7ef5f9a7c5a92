libisobake_a_SOURCES += \
	src/formats/png/alpha.c \
	src/formats/png/alpha.h \
	src/formats/png/png_image.c \
	src/formats/png/png_image.h
