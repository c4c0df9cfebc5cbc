# Included by FFmpeg's libavfilter/Makefile. In its tree this directory is libavfilter/cudavf, with fftools/,
# generated/, kernels/ and ptx/ inside.

CUDAVF = libavfilter/cudavf

include $(SRC_PATH)/$(CUDAVF)/generated/objects.mak
include $(SRC_PATH)/$(CUDAVF)/ptx/ptx.mak

# This project's filters replace any of the same name that the tree has.
ifdef CONFIG_CUDAVF
OBJS-yes := $(filter-out $(foreach name,$(CUDAVF_FILTERS),vf_$(name).o vf_$(name).ptx.o),$(OBJS-yes)) \
            cuda/load_helper.o framesync.o
endif

CUDAVF_TOOL_OBJS := $(patsubst $(SRC_PATH)/%.cpp,%.o,$(wildcard $(SRC_PATH)/$(CUDAVF)/fftools/*.cpp))
OBJS-ffmpeg-$(CONFIG_CUDAVF) += $(CUDAVF_TOOL_OBJS)
OUTDIRS += $(CUDAVF)/fftools
$(CUDAVF_TOOL_OBJS): | $(CUDAVF)/fftools

# FFmpeg 7.1 passes the C flags to the C++ compiler, which warns about these.
CUDAVF_C_ONLY_FLAGS = -std=c17 -std=c11 -W%-prototypes -Werror=implicit-function-declaration -Wno-pointer-% \
                      -Wdeclaration-after-statement
$(eval CUDAVF_INHERITED_CXXFLAGS = $(value CXXFLAGS))
$(CUDAVF)/%.o: CXXFLAGS = $(filter-out $(CUDAVF_C_ONLY_FLAGS),$(CUDAVF_INHERITED_CXXFLAGS))

# configure gives pkg-config's include paths to C alone. The standard library's assertions, which hardening flags
# enable, and GCC 16 at -O0, would need libstdc++. Fused multiply-adds would round differently on Arm. For MinGW,
# FFmpeg 7.1 undefines __STRICT_ANSI__, which libstdc++ accepts only in the GNU dialect.
$(CUDAVF)/%.o: CXXFLAGS += -std=gnu++23 -fno-exceptions -fno-rtti -U_GLIBCXX_ASSERTIONS -D_GLIBCXX_NO_ASSERTIONS \
                           -ffp-contract=off $(CUDAVF_WARNINGS) -I$(SRC_LINK)/$(CUDAVF) $(filter -I%,$(CFLAGS))

clean::
	$(RM) $(CLEANSUFFIXES:%=$(CUDAVF)/%) $(CLEANSUFFIXES:%=$(CUDAVF)/*/%) $(CUDAVF)/generated/*.deps
