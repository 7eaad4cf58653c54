//! Programs that must not compile. Each has a twin that does, so that it cannot be failing for another reason.

macro_rules! refused {
    ($($name:ident: $start:literal, $wrong:literal instead of $right:literal;)*) => {$(
        #[doc = refused!(@program "compile_fail", $start, $wrong)]
        #[doc = refused!(@program "", $start, $right)]
        mod $name {}
    )*};
    (@program $kind:literal, $start:literal, $end:literal) => {
        concat!(
            "```", $kind, "\n",
            "use hip_common::prelude::*;\n",
            "fn axpy(_: Vectors<f32>, _: VectorsMut<f32>) {}\n",
            "let mut handle = Handle::on(Device::CPU)?;\n",
            "let (mut x, mut y, mut host) = (handle.zeros::<f32>(4)?, handle.zeros::<f32>(4)?, [0.0_f32; 4]);\n",
            $start, $end, ";\n",
            "Ok::<(), Error>(())\n",
            "```",
        )
    };
}

refused! {
    an_output_that_is_also_an_input:
        "", "axpy(x.vector(), x.vector_mut())" instead of "axpy(x.vector(), y.vector_mut())";
    a_copy_of_an_output:
        "let view = y.vector_mut(); axpy(x.vector(), view);", "drop(view)" instead of "drop(y)";
    a_view_of_freed_memory:
        "let view = x.vector();", "drop(x); view.count()" instead of "view.count(); drop(x)";
    a_table_of_freed_memory:
        "let table = handle.table([&x])?;", "drop(x); table.vector()" instead of "table.vector(); drop(x)";
    one_output_twice_in_a_table:
        "", "handle.table_mut([&mut x, &mut x])?" instead of "handle.table_mut([&mut x, &mut y])?";
    writing_through_a_table_of_inputs:
        "let mut table = handle.table([&x])?;", "table.vector_mut()" instead of "table.vector()";
    reading_a_slice_before_its_results_are_back:
        "let staged = handle.stage_mut(&mut host)?;", "let _first = host[0]" instead of "staged.finish()?; host[0]";
    a_report_that_outlives_its_handle:
        "let report = unsafe { Report::of(&handle, 0, |_| Ok(())) }?;",
        "drop(handle)" instead of "drop(report); drop(handle)";
    a_report_that_nobody_vouches_for:
        "let call = |_| Ok(());",
        "Report::of(&handle, 0, call)?.check()?" instead of "unsafe { Report::of(&handle, 0, call) }?.check()?";
    a_handle_shared_by_threads:
        "std::thread::scope(|scope| drop(scope.spawn(", "|| handle.device())))" instead of "move || handle.device())))";
}
