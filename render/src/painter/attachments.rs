//! What a scene is drawn into before its target, and the passes that lead from there to that.

use wgpu::{BindingResource, Operations, TextureFormat, TextureUsages, TextureView};

use super::{Canvas, Job, Painter};
use crate::Size;
use crate::pipelines::{DEPTH, FLOAT};
use crate::style::Program;

/// What a target of one size needs beside itself.
#[derive(Clone)]
pub(super) struct Attachments {
    pub multisampled: Option<TextureView>,
    pub depth: TextureView,
    /// What is drawn first if it is to be retouched or to bloom, made when that is first so.
    pub intermediate: Option<IntermediateTarget>,
    /// For a float one, the two small pictures that the bloom is blurred between, and a binding of it with the first.
    bloom: Option<([IntermediateTarget; 2], wgpu::BindGroup)>,
}

/// A picture that a later pass reads.
#[derive(Clone)]
pub(crate) struct IntermediateTarget {
    pub view: TextureView,
    binding: wgpu::BindGroup,
}

impl Painter {
    pub(crate) fn attachment_pixels(&self) -> u64 {
        self.attachments
            .keys()
            .map(|(size, _)| u64::from(size.width) * u64::from(size.height))
            .sum()
    }

    pub(crate) fn intermediate(&self, size: Size) -> IntermediateTarget {
        self.intermediate_in(size, self.format)
    }

    fn intermediate_in(&self, size: Size, format: TextureFormat) -> IntermediateTarget {
        let view = self.gpu.texture(size, format, 1, TextureUsages::TEXTURE_BINDING);
        IntermediateTarget { binding: self.bind_with_bloom(&view, &self.black), view }
    }

    fn bind_with_bloom(&self, picture: &TextureView, bloom: &TextureView) -> wgpu::BindGroup {
        let [picture, bloom] = [picture, bloom].map(BindingResource::TextureView);
        self.gpu.bind(
            &self.pipelines.layouts.intermediate,
            &[picture, bloom, BindingResource::Sampler(&self.smooth)],
        )
    }

    pub(super) fn attachments(
        &mut self,
        size: Size,
        format: TextureFormat,
        retouched: bool,
    ) -> Attachments {
        let samples = self.quality.samples();
        let texture = |format| self.gpu.texture(size, format, samples, TextureUsages::empty());
        let mut attachments =
            self.attachments.get((size, format)).cloned().unwrap_or_else(|| Attachments {
                multisampled: (samples > 1).then(|| texture(format)),
                depth: texture(DEPTH),
                intermediate: None,
                bloom: None,
            });
        if (retouched || format == FLOAT) && attachments.intermediate.is_none() {
            let whole = attachments.intermediate.insert(self.intermediate_in(size, format));
            attachments.bloom = (format == FLOAT).then(|| {
                let small = Size { width: size.width.div_ceil(4), height: size.height.div_ceil(4) };
                let pair = [(); 2].map(|()| self.intermediate_in(small, FLOAT));
                let binding = self.bind_with_bloom(&whole.view, &pair[0].view);
                (pair, binding)
            });
        }
        // Pictures and captures come in many sizes.
        self.attachments.keep_latest(16);
        self.attachments.insert((size, format), attachments.clone(), self.frame);
        attachments
    }

    /// Fills a target with a smaller picture.
    pub(crate) fn stretch(&self, picture: &IntermediateTarget, target: &TextureView) {
        let mut encoder = self.gpu.device.create_command_encoder(&Default::default());
        self.cover(&mut encoder, "stretch", &picture.binding, target, None);
        self.gpu.queue.submit([encoder.finish()]);
    }

    pub(super) fn finish(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        drawn: &IntermediateTarget,
        job: &Job,
    ) {
        let mut source = &drawn.binding;
        if let Some(([first, second], both)) = &job.attachments.bloom {
            for (shader, from, to) in [
                ("gather_bloom", drawn, first),
                ("blur_across", first, second),
                ("blur_down", second, first),
            ] {
                self.cover(encoder, shader, &from.binding, &to.view, None);
            }
            source = both;
        }
        self.cover(
            encoder,
            if job.retouched { "retouch" } else { "add_bloom" },
            source,
            job.target.view,
            Some(job.target),
        );
    }

    /// Runs a fragment shader over a target, or a canvas's part of it.
    fn cover(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        shader: &'static str,
        source: &wgpu::BindGroup,
        view: &TextureView,
        canvas: Option<Canvas>,
    ) {
        let color = wgpu::RenderPassColorAttachment {
            view,
            depth_slice: None,
            resolve_target: None,
            ops: Operations::default(),
        };
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(color)],
            ..Default::default()
        });
        canvas.into_iter().for_each(|canvas| canvas.confine(&mut pass));
        pass.set_pipeline(&self.pipelines.get(Program::Screen(shader), view.texture().format()));
        pass.set_bind_group(0, &self.view.binding, &[]);
        pass.set_bind_group(1, source, &[]);
        pass.draw(0..3, 0..1);
    }
}
