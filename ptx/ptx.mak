# How kernels become PTX. FFmpeg's own rules then compress and embed it.

ifndef CONFIG_CUDA_NVCC
# The PTX of CUDA 10.0, for FFmpeg's kernels too. If clang found a toolkit, it would require a driver as new as that.
NVCCFLAGS += --cuda-path=/nonexistent -Xclang -target-feature -Xclang +ptx63
CUDAVF_KERNEL_WARNINGS = $(CUDAVF_WARNINGS) -Wno-unused-parameter # which the cuda_runtime.h of FFmpeg has
endif
CUDAVF_NVCCFLAGS = $(subst sm_30,sm_50,$(subst -std=c++11,-std=c++20,$(NVCCFLAGS))) -I$(SRC_LINK)/$(CUDAVF)

# The PTX does not depend on FFmpeg, so a build may take it from the directory CUDAVF_PTX of another.
ifdef CUDAVF_PTX
$(CUDAVF)/generated/%.ptx: $(CUDAVF_PTX)/%.ptx | $(CUDAVF)/generated/
	cp $< $@
else
$(CUDAVF)/generated/%.ptx: $(CUDAVF)/generated/%.cu | $(CUDAVF)/generated/
	$(NVCC) $(CUDAVF_NVCCFLAGS) $(CUDAVF_KERNEL_WARNINGS) -MD -MP -MT $@ -MF $@.deps $(NVCC_C) $(NVCC_O) \
	        $(patsubst $(SRC_PATH)/%,$(SRC_LINK)/%,$<)

-include $(wildcard $(CUDAVF)/generated/*.ptx.deps)
endif
