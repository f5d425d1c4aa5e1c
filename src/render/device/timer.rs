use super::gpu::Gpu;
use crate::Error;

const MOST_PASSES: u32 = 1024;

/// Times the passes of a frame on the GPU, where the adapter can.
#[derive(Default)]
pub struct Timer {
    queries: Option<wgpu::QuerySet>,
    names: Vec<&'static str>,
    /// The pass before which the GPU may have stood idle.
    resumed_at: usize,
}

impl Timer {
    pub fn set_running(&mut self, gpu: &Gpu, is_running: bool) {
        if !is_running || !gpu.device.features().contains(wgpu::Features::TIMESTAMP_QUERY) {
            self.queries = None;
        } else if self.queries.is_none() {
            let descriptor = wgpu::QuerySetDescriptor {
                label: Some("pass times"),
                ty: wgpu::QueryType::Timestamp,
                count: 2 * MOST_PASSES,
            };
            self.queries = Some(gpu.device.create_query_set(&descriptor));
        }
    }

    pub fn is_running(&self) -> bool {
        self.queries.is_some()
    }

    pub fn begin_frame(&mut self) {
        self.names.clear();
    }

    /// What follows is sent later than what came before.
    pub fn resume(&mut self) {
        self.resumed_at = self.names.len();
    }

    fn claim(&mut self, name: &'static str) -> Option<(&wgpu::QuerySet, u32)> {
        let queries = self.queries.as_ref().filter(|_| self.names.len() < MOST_PASSES as usize)?;
        self.names.push(name);
        Some((queries, 2 * (self.names.len() as u32 - 1)))
    }

    pub fn render_pass(&mut self, name: &'static str) -> Option<wgpu::RenderPassTimestampWrites<'_>> {
        let (query_set, first) = self.claim(name)?;
        Some(wgpu::RenderPassTimestampWrites {
            query_set,
            beginning_of_pass_write_index: Some(first),
            end_of_pass_write_index: Some(first + 1),
        })
    }

    pub fn compute_pass<'e>(
        &mut self,
        encoder: &'e mut wgpu::CommandEncoder,
        name: &'static str,
    ) -> wgpu::ComputePass<'e> {
        let timestamp_writes = self.claim(name).map(|(query_set, first)| wgpu::ComputePassTimestampWrites {
            query_set,
            beginning_of_pass_write_index: Some(first),
            end_of_pass_write_index: Some(first + 1),
        });
        encoder.begin_compute_pass(&wgpu::ComputePassDescriptor { label: Some(name), timestamp_writes })
    }

    /// Waits for the last frame, and gives the milliseconds under each name, in order of first use.
    pub fn read(&self, gpu: &Gpu) -> Result<Vec<(&'static str, f64)>, Error> {
        let Some(queries) = self.queries.as_ref().filter(|_| !self.names.is_empty()) else { return Ok(Vec::new()) };
        let size = 16 * self.names.len() as u64;
        let usage = wgpu::BufferUsages::QUERY_RESOLVE | wgpu::BufferUsages::COPY_SRC;
        let resolved = gpu.buffer("pass times", usage, size);
        let bytes = gpu.download(size, |encoder, buffer| {
            encoder.resolve_query_set(queries, 0..2 * self.names.len() as u32, &resolved, 0);
            encoder.copy_buffer_to_buffer(&resolved, 0, buffer, 0, size);
        })?;
        let (mut times, mut previous_end) = (Vec::<(&str, f64)>::new(), None);
        for (index, (&name, ticks)) in self.names.iter().zip(bytes.chunks(16)).enumerate() {
            let [start, end]: [u64; 2] = bytemuck::pod_read_unaligned(ticks);
            // Counting from the end of the pass before takes in the copies and barriers between the two.
            let before = previous_end.replace(end).unwrap_or(start);
            let ticks = end.saturating_sub(if index == self.resumed_at { start.max(before) } else { before });
            let milliseconds = ticks as f64 * f64::from(gpu.queue.get_timestamp_period()) / 1e6;
            match times.iter_mut().find(|(known, _)| *known == name) {
                Some((_, sum)) => *sum += milliseconds,
                None => times.push((name, milliseconds)),
            }
        }
        Ok(times)
    }
}
