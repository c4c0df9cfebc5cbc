# Runs clang-tidy on each file that has changed since it passed. The build itself treats warnings as errors.

FILES := $(shell find libavfilter tests bench examples fftools kernels -name '*.cpp' -o -name '*.cu')
PASSED := $(FILES:%=$(BUILD)/lint/%.passed)
FOR_WINDOWS := $(filter $(BUILD)/lint/tests/mock_cuda/windows/%,$(PASSED))
CUDAVF := $(BUILD)/ffmpeg-tree/libavfilter/cudavf

FLAGS = -std=c++23 -D__STDC_CONSTANT_MACROS -Ilibavfilter -Itests/mock_cuda -idirafter$(CUDAVF) \
        $(addprefix -isystem$(BUILD)/,ffmpeg-objects ffmpeg-tree sources/nv-codec-headers/include)
$(BUILD)/lint/%.cu.passed: FLAGS = -std=c++20 -xcuda -nocudainc -nocudalib --cuda-device-only --cuda-gpu-arch=sm_50 \
                                   --cuda-path=/nonexistent $(VARIANT)

# The macros of one module that is compiled from this kernel.
VARIANT = $(shell grep -lF '"$<"' $(CUDAVF)/generated/*.cu | tail -1 | \
                  xargs -r sed -n 's/^.define \([A-Z]*\) \(.*\)/-D\1="\2"/p')

native: $(filter-out $(FOR_WINDOWS),$(PASSED))

# These need MinGW-w64, so ./run matrix asks for them.
MINGW = x86_64-w64-mingw32
windows: $(FOR_WINDOWS)
$(FOR_WINDOWS): FLAGS += --target=$(MINGW) -isystem$(shell $(MINGW)-g++-posix -print-file-name=include/c++) \
                         -isystem$(shell $(MINGW)-g++-posix -print-file-name=include/c++/$(MINGW))

# The path-sensitive analyzer is slow, and runs on the product alone.
$(BUILD)/lint/tests/% $(BUILD)/lint/bench/%: TIDY_OPTIONS = --checks=-clang-analyzer-*

# clang-tidy drops the usual options for dependency files, so they are given to the preprocessor directly.
$(BUILD)/lint/%.passed: % .clang-tidy tools/lint.mak
	mkdir -p $(@D)
	clang-tidy-22 --quiet $(TIDY_OPTIONS) $< -- -Wall -Wextra -I. $(FLAGS) -fno-caret-diagnostics \
	    -Wp,-dependency-file,$@.deps,-MT,$@,-MP
	touch $@

-include $(wildcard $(PASSED:=.deps))
