import Foundation

/* outer /* nested */ class InComment {} */
let limit = 10, banner = "class InString { \(String("}"))"
typealias Handler = (Int) -> Void

protocol Playable: AnyObject {
    associatedtype Track
    var volume: Int { get set }
    func play(_ track: Track) async throws
}

indirect enum State: Equatable {
    case idle, loading(progress: Double)
    case `default`

    var isBusy: Bool {
        switch self {
        case .idle: return false
        default: return true
        }
    }
}

@MainActor
final class Player<Track>: NSObject where Track: Hashable {
    @Published private(set) var queue: [Track] = [] {
        didSet { let local = oldValue }
    }
    static let notes = """
        func inString() { "
        """

    init?(queue: [Track]) {}
    deinit {}
    class func shared() -> Player { fatalError() }
    subscript(index: Int) -> Track { queue[index] }

    struct Position { var seconds = 0.0 }
}

extension Player: Playable {
    func seek<T>(to position: T, then done: @escaping () -> Void = {}) {
        func local() {}
    }
}

actor Cache {}
