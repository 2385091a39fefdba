# Prints where each call went while a project's tests ran: path, line, column, name and right targets.
# A method that the one which ran overrides is right too, since a link names what the source does.
# Usage: cd PROJECT; ruby -Ilib -Itest ruby_calls.rb OUTPUT TEST_FILE...
ROOT = "#{Dir.pwd}/"
output = ARGV.shift
seen = Hash.new { |all, place| all[place] = {} }

def place_of(method)
  path, line = method.source_location
  path&.start_with?(ROOT) ? "#{path.delete_prefix(ROOT)}:#{line}" : "-"
end

def targets_of(owner, receiver, name)
  chain = Kernel.instance_method(:method).bind_call(receiver, name)
  chain = chain.super_method while chain && chain.owner != owner
  own = owner.instance_method(name)
  # Forwardable gives its own file as the source of a delegator, so the trace can't tell where that was declared.
  return [] if own.source_location&.first&.end_with?("/forwardable.rb")

  ran = place_of(own)
  [ran, *Enumerator.produce(chain) { _1.super_method }.lazy.take_while(&:itself).map { place_of(_1) }.reject { _1 == "-" }]
rescue NameError, TypeError
  []
end

trace = TracePoint.new(:call, :c_call) do |point|
  site = caller_locations(point.event == :call ? 2 : 1, 1).first
  next unless site&.absolute_path&.start_with?(ROOT)

  seen[[site.absolute_path, site.lineno, point.callee_id]][point.defined_class] ||= targets_of(point.defined_class, point.self, point.callee_id)
end

# Hooks run last to first, so this one must be set before a test library sets its own.
at_exit do
  trace.disable
  lines = Hash.new { |all, path| all[path] = File.readlines(path, encoding: "UTF-8") }
  rows = seen.filter_map do |(path, line, name), targets|
    text = lines[path][line - 1].to_s.scrub
    written = /(?<![\w@$])#{Regexp.escape(name)}(?![\w?!])/
    # The trace has no columns, so a name that is twice on its line can't be placed. `new` has no line of its own.
    next if name == :new || !name.match?(/\A\w/) || text.scan(written).size != 1 || text.match?(/\bdef /)

    places = targets.values.flatten.uniq
    [path.delete_prefix(ROOT), line, text.index(written), name, places.join(";")].join("\t") unless places.empty?
  end
  File.write(output, rows.map { "#{_1}\n" }.join)
end

trace.enable
ARGV.shift(ARGV.size).each do |file|
  require File.expand_path(file)
rescue LoadError => error
  warn "#{file} is left out: #{error.message}"
end
